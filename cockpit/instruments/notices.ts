import { add, byId } from "../common/dom";
import { spaced } from "../common/text";
import type { Link } from "../link/link";
import type { VehicleDescription } from "../link/messages";
import type { Faults } from "./messages";

const SHOWN_MS = 6000;
// And longer for each letter.
const READING_MS = 60;
const MAX_MESSAGES = 3;

// A line of text over the picture, for a while.
export function announce(text: string): void {
  const list = byId("messages");
  const line = add(list, "p", { textContent: text });
  if (list.childElementCount > MAX_MESSAGES) list.firstElementChild?.remove();
  setTimeout(() => line.remove(), SHOWN_MS + READING_MS * text.length);
}

function faultsOf({ failed_motors, locked_wheels, sensors }: Faults, { wheels }: VehicleDescription): string[] {
  return [
    ...Array.from(failed_motors, (wheel) => `Motor failed: ${spaced(wheels[wheel])}`),
    ...Array.from(locked_wheels, (wheel) => `Locked: ${spaced(wheels[wheel])}`),
    ...sensors.map((sensor) => `Sensor failed: ${sensor}`),
  ];
}

// The messages of a scenario or an operator, and the faults that last. `alert` is told the tone of each new one.
export function showNotices(link: Link, vehicle: VehicleDescription, alert: (tone: "plain" | "alarm") => void): void {
  link.subscribe("/hadley/event", ({ name, text }) => {
    if (name !== "message") return;
    announce(text);
    alert("plain");
  });
  link.subscribe("/hadley/faults", (faults) => {
    const lines = faultsOf(faults, vehicle);
    const list = byId("faults");
    if (lines.length > list.childElementCount) alert("alarm");
    list.replaceChildren();
    for (const textContent of lines) add(list, "li", { textContent });
  });
}
