import type { Chart, Pair } from "../map/chart";
import { ARROWHEAD, COLOURS, DIAMOND, label, outline, strokeEdged, trace } from "../map/pen";
import { type Draft, type Handle, handlesOf, isSame, type Item, itemOf, placeOf, radiusOf } from "./draft";

const SMALLEST_PX = 4;
const REACH_PX = 14;

interface Shown {
  handle: Handle;
  item: Item;
  centre_px: Pair;
  radius_px: number;
}

function shownOf(draft: Draft, chart: Chart): Shown[] {
  return handlesOf(draft).flatMap((handle) => {
    const item = itemOf(draft, handle) ?? {};
    const place_m = placeOf(handle.kind, item);
    const radius_px = Math.max(radiusOf(handle.kind, item) / chart.metresPerPixel, SMALLEST_PX);
    return place_m ? [{ handle, item, centre_px: chart.toPixel(...place_m), radius_px }] : [];
  });
}

// The smallest thing under a finger. With `byCentre` only its middle counts, so that the map can still be dragged.
export function handleAt(draft: Draft, chart: Chart, place_m: Pair, byCentre = false): Handle | undefined {
  const [x, y] = chart.toPixel(...place_m);
  const under = shownOf(draft, chart).filter(
    ({ centre_px, radius_px }) =>
      Math.hypot(centre_px[0] - x, centre_px[1] - y) < Math.max(byCentre ? 0 : radius_px, REACH_PX),
  );
  return under.reverse().sort((one, other) => one.radius_px - other.radius_px).at(0)?.handle;
}

// Each kind has a form of its own, and not only a colour.
function drawItem(pen: CanvasRenderingContext2D, { handle, item, centre_px: [x, y], radius_px }: Shown): void {
  const disc = (fillStyle: string | CanvasGradient, rim: string, dashes: number[] = []): void => {
    pen.arc(x, y, radius_px, 0, 2 * Math.PI);
    Object.assign(pen, { fillStyle }).fill();
    pen.setLineDash(dashes);
    strokeEdged(pen, rim, 1.5);
    pen.setLineDash([]);
  };
  const polygon = (corners: Pair[], turn_rad: number, colour: string): void => {
    outline(pen, corners, [x, y], turn_rad);
    strokeEdged(pen, colour, 1.5);
    Object.assign(pen, { fillStyle: colour }).fill();
  };
  pen.beginPath();
  switch (handle.kind) {
    case "soils":
      disc("#c9a15a55", COLOURS.soil, [1, 5]);
      label(pen, String(item.soil), x + 7, y + 4, COLOURS.soil);
      break;
    case "craters": {
      // Lit from the top left, as the relief is.
      const bowl = pen.createLinearGradient(x - radius_px, y - radius_px, x + radius_px, y + radius_px);
      const depth = 0.25 + 0.65 * Number(item.freshness);
      bowl.addColorStop(0.15, `rgb(10 10 10 / ${depth})`);
      bowl.addColorStop(0.85, `rgb(200 198 190 / ${depth})`);
      disc(bowl, COLOURS.ink);
      break;
    }
    case "events":
      disc("#ffb13d22", COLOURS.caution, [8, 6]);
      label(pen, String(item.name ?? item.do ?? "message"), x + radius_px + 8, y + 4, COLOURS.caution);
      break;
    case "rocks":
      disc("#fff", "#fff");
      break;
    case "waypoints":
      polygon(DIAMOND, 0, COLOURS.route);
      label(pen, String(handle.index + 1), x + 10, y + 4, COLOURS.route);
      break;
    case "start":
      polygon(ARROWHEAD, (Number(item.heading_deg) * Math.PI) / 180, COLOURS.home);
      label(pen, "Start", x + 12, y - 8, COLOURS.home);
  }
}

export function drawDraft(pen: CanvasRenderingContext2D, chart: Chart, draft: Draft, selected?: Handle): void {
  const way_m = [draft.start, ...draft.waypoints].map(({ at_m }) => at_m as Pair);
  trace(pen, chart, way_m.map(([x_m]) => x_m), way_m.map(([, y_m]) => y_m));
  // To a single goal, the corridor follows the planner's route, which is not known here.
  if (draft.corridor_width_m && draft.waypoints.length > 1) {
    const lineWidth = draft.corridor_width_m / chart.metresPerPixel;
    pen.save();
    Object.assign(pen, { lineWidth, strokeStyle: "#ffffff30", lineCap: "round", lineJoin: "round" }).stroke();
    pen.restore();
  }
  strokeEdged(pen, COLOURS.route, 1);
  const shown = shownOf(draft, chart);
  for (const thing of shown) drawItem(pen, thing);
  for (const { centre_px: [x, y], radius_px } of shown.filter(({ handle }) => isSame(handle, selected))) {
    const half_px = Math.max(radius_px, 10) + 4;
    pen.beginPath();
    pen.rect(x - half_px, y - half_px, 2 * half_px, 2 * half_px);
    strokeEdged(pen, "#fff", 1);
  }
}
