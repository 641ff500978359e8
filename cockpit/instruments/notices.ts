import { add, byId } from "../common/dom";
import { followFaults } from "../link/faults";
import type { Link } from "../link/link";
import type { VehicleDescription } from "../link/messages";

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

// The messages of a scenario or an operator, and the faults that last. `alert` is told the tone of each new one.
export function showNotices(link: Link, vehicle: VehicleDescription, alert: (tone: "plain" | "alarm") => void): void {
  link.subscribe("/hadley/event", ({ name, text }) => {
    if (name !== "message") return;
    announce(text);
    alert("plain");
  });
  followFaults(link, vehicle, (lines) => {
    const list = byId("faults");
    if (lines.length > list.childElementCount) alert("alarm");
    list.replaceChildren();
    for (const textContent of lines) add(list, "li", { textContent });
  });
}
