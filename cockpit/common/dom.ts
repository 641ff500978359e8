type Attributes = Record<string, string | number>;
type Tags = HTMLElementTagNameMap;

// Figures change no faster than they can be read.
export const READOUT_MS = 125;

export function byId(id: string): HTMLElement {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

export const inputById = (id: string): HTMLInputElement => byId(id) as HTMLInputElement;

// A new element at the end of `parent`.
export function add<Tag extends keyof Tags>(parent: Element, tag: Tag, properties: Partial<Tags[Tag]> = {}): Tags[Tag] {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// These two touch the page only on a change, since each change costs a repaint.
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function setAttributes(element: Element, attributes: Attributes): void {
  for (const [name, value] of Object.entries(attributes)) {
    const text = typeof value === "number" ? value.toFixed(1) : value;
    if (element.getAttribute(name) !== text) element.setAttribute(name, text);
  }
}

export function show(id: string, text: string): void {
  setText(byId(id), text);
}

export function addSvg(parent: Element, tag: string, attributes: Attributes = {}, text = ""): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  setAttributes(element, attributes);
  element.textContent = text;
  return parent.appendChild(element);
}
