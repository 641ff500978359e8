import { inputById, show } from "../common/dom";
import { fixed } from "../common/text";
import type { Link } from "../link/link";

const ECHO_MS = 1000;

// A gain's slider, with its figure in #ID-gain. It returns what shows the engine's own gain, which the thumb follows
// except while the answer to a change may still be on its way.
export function gainSlider(link: Link, id: string, name: "tune_levelling" | "tune_cueing"): (gain: number) => void {
  const input = inputById(id);
  let [moved_ms, echo_ms] = [-Infinity, ECHO_MS];
  link.subscribe("/hadley/console", ({ delay_s }) => (echo_ms = ECHO_MS + 2000 * delay_s));
  input.addEventListener("input", () => {
    moved_ms = performance.now();
    link.command({ name, gain: input.valueAsNumber });
  });
  return (gain) => {
    show(`${id}-gain`, fixed(gain, 2));
    if (gain > Number(input.max)) input.max = String(Math.ceil(gain));
    if (performance.now() - moved_ms > echo_ms) input.valueAsNumber = gain;
  };
}
