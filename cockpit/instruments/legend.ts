import { add, addSvg } from "../common/dom";
import { MARKS } from "../map/hazards";

// What each slope mark means.
export function fillLegend(list: Element): void {
  for (const { meaning, colour, outline } of [...MARKS].reverse()) {
    const item = add(list, "li");
    const icon = addSvg(item, "svg", { viewBox: "-1.2 -1.2 2.4 2.4", "aria-hidden": "true" });
    addSvg(icon, "polygon", { points: outline.map(([x, y]) => `${x},${-y}`).join(" "), fill: colour });
    item.append(meaning);
  }
}
