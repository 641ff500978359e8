type Tags = HTMLElementTagNameMap;

// A new element at the end of `parent`.
export function add<Tag extends keyof Tags>(parent: Element, tag: Tag, properties: Partial<Tags[Tag]> = {}): Tags[Tag] {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// While a thumb is on the stick, browsers make no click of another finger's tap.
function onLift(button: HTMLElement, press: () => void): void {
  button.addEventListener("touchend", (event) => {
    const { clientX, clientY } = event.changedTouches[0];
    // One that cannot be cancelled has scrolled.
    if (!event.cancelable || !button.contains(document.elementFromPoint(clientX, clientY))) return;
    event.preventDefault();
    press();
  });
}

// A click leaves the focus where it was, or Enter would press the button again.
export function onPress(button: HTMLElement, press: () => void): void {
  button.addEventListener("click", press);
  onLift(button, press);
  button.addEventListener("mousedown", (event) => event.preventDefault());
}
