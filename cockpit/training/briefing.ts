import { add } from "../common/dom";
import { DRIVING_KEYS } from "../common/input";
import { pause } from "../common/pause";
import type { Link } from "../link/link";
import { Card } from "./card";
import type { Briefing } from "./messages";
import { addList } from "./words";

const POLL_MS = 500;
const UNDER_WAY_M = 0.5;
// An empty line, or an item of a list. Any other line's end is only where the file was wrapped.
const PARAGRAPH_END = /\n\s*\n|\n(?=\s*(?:[-*]|\d+\.) )/;

// The clock waits while it is shown. It goes from every page once it is closed on one, or the rover is under way.
export async function showBriefing(link: Link, title: string, { text, criteria }: Briefing): Promise<void> {
  let distance_m = 0;
  await new Promise<void>((resolve) => {
    link.subscribe("/hadley/vehicle", (vehicle) => {
      ({ distance_m } = vehicle);
      resolve();
    });
  });
  const isPast = async (): Promise<boolean> =>
    (await link.call("/hadley/briefing", { read: distance_m > UNDER_WAY_M })).read;
  if (await isPast()) return;

  const card = new Card("Briefing", title);
  for (const textContent of text.trim().split(PARAGRAPH_END)) add(card.body, "p", { textContent });
  if (criteria.length > 0) add(card.body, "b", { textContent: "To pass" });
  addList(card.body, criteria);
  const start = card.button("Start", () => {
    card.close();
    return link.call("/hadley/briefing", { read: true });
  });
  start.className = "primary";
  start.focus();
  addEventListener("keydown", ({ code, repeat }) => {
    if (card.open && !repeat && DRIVING_KEYS.ahead.includes(code)) start.click();
  });
  while (card.open && !(await isPast())) await pause(POLL_MS);
  card.close();
}
