import { add, byId } from "../common/dom";
import { spaced } from "../common/text";
import type { Calibration, Step } from "./calibration";

// What each button does. A button is listed once it has been pressed or given something to do.
export function buttonsStep(calibration: Calibration): Step {
  const lists = new Map<number, HTMLSelectElement>();

  function addButton(number: number): void {
    if (lists.has(number)) return;
    const label = add(byId("buttons"), "label", { id: `button-${number}`, textContent: `Button ${number}` });
    const list = add(label, "select");
    list.append(new Option("nothing", ""), ...calibration.actions.map((name) => new Option(spaced(name), name)));
    list.addEventListener("change", () =>
      calibration.change((profile) => {
        const others = profile.buttons.filter((button) => button.number !== number);
        profile.buttons = list.value ? [...others, { number, does: list.value }] : others;
      }),
    );
    lists.set(number, list);
  }

  return {
    reset: () => {
      lists.clear();
      byId("buttons").replaceChildren();
    },
    show: ({ profile, buttons }, fill) => {
      for (const { number } of profile.buttons) addButton(number);
      for (const [number, down] of buttons.entries()) if (down) addButton(number);
      for (const [number, list] of lists) {
        if (fill) list.value = profile.buttons.find((button) => button.number === number)?.does ?? "";
        list.parentElement?.classList.toggle("down", buttons.at(number) ?? false);
      }
    },
  };
}
