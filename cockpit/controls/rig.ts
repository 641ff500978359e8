import type { Link } from "../link/link";
import type { RigCommand } from "../link/messages";
import { onPress } from "./elements";

// None is near the driving keys, so that no slip of a finger engages a rig.
const KEYS: Partial<Record<string, RigCommand>> = {
  Enter: "rig_engage",
  Backspace: "rig_park",
  o: "rig_hold",
  O: "rig_hold",
  Escape: "rig_stop",
};

// The motion platform's buttons and keys.
export function listenToRigSwitches(link: Link): void {
  for (const button of document.querySelectorAll<HTMLElement>("[data-rig]")) {
    const name = button.dataset.rig as RigCommand;
    onPress(button, () => link.command({ name }));
    // The stop does not wait for the finger to lift.
    if (name === "rig_stop") button.addEventListener("pointerdown", () => link.command({ name }));
  }

  addEventListener("keydown", (event) => {
    const name = KEYS[event.key];
    // A held key must not engage the rig again after a fault.
    if (!name || event.repeat) return;
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    const meantForControl = event.target !== document.body;
    if (name !== "rig_stop" && (modified || meantForControl)) return;
    event.preventDefault();
    link.command({ name });
  });
}
