import { isShortcut, letterOf, onPress } from "../common/input";
import type { Link } from "../link/link";

type RigCommand = `rig_${"engage" | "park" | "hold" | "stop"}`;

// None is near the driving keys, so that no slip of a finger engages a rig.
const KEYS: Partial<Record<string, RigCommand>> = {
  enter: "rig_engage",
  backspace: "rig_park",
  o: "rig_hold",
  escape: "rig_stop",
};

export function listenToRigButtons(link: Link): void {
  for (const button of document.querySelectorAll<HTMLElement>("[data-rig]")) {
    const name = button.dataset.rig as RigCommand;
    onPress(button, () => link.command({ name }));
    // The stop does not wait for the finger to lift.
    if (name === "rig_stop") button.addEventListener("pointerdown", () => link.command({ name }));
  }
}

// The motion platform's buttons and keys.
export function listenToRigSwitches(link: Link): void {
  listenToRigButtons(link);
  let ridden = false;
  link.subscribe("/hadley/rig", ({ device }) => (ridden = device !== ""));
  addEventListener("keydown", (event) => {
    const name = KEYS[letterOf(event)];
    // A held key must not engage the rig again after a fault.
    if (!name || event.repeat) return;
    // Enter at a briefing is meant for its button, wherever the focus is.
    const atCard = name === "rig_engage" && document.getElementById("card") !== null;
    const meantForControl = event.target !== document.body || atCard;
    if (name !== "rig_stop" && (isShortcut(event) || meantForControl)) return;
    // An Esc that closes something is meant for that, unless a real platform may have to be stopped.
    const closes = event.defaultPrevented || document.querySelector("dialog[open]") !== null;
    if (name === "rig_stop" && closes && !ridden) return;
    if (!closes) event.preventDefault();
    link.command({ name });
  });
}
