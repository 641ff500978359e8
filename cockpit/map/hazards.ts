import type { Layer } from "./chart";
import type { HazardMap } from "./messages";

const BYPASS = 2;
const STALE_S = 3;
const PATTERN_PX = 10;

export interface Mark {
  meaning: string;
  colour: string;
  // Corners within a square of side 2, with y up the slope.
  outline: [number, number][];
}

const flipped = (outline: Mark["outline"]): Mark["outline"] => outline.map(([x, y]) => [x, -y]);
const TRIANGLE: Mark["outline"] = [[-1, -0.85], [1, -0.85], [0, 1]];
const CHEVRON: Mark["outline"] = [[-0.8, -0.55], [0, 0.15], [0.8, -0.55], [0.8, -0.15], [0, 0.55], [-0.8, -0.15]];

// Xie's five classes of slope, from -2 to 2, in his colours. Each has a shape too, so that none depends on colour.
export const MARKS: Mark[] = [
  { meaning: "Drop over 25°", colour: "#d08bff", outline: flipped(TRIANGLE) },
  { meaning: "Down: brake", colour: "#58a6ff", outline: flipped(CHEVRON) },
  { meaning: "Safe", colour: "#7fe0a0", outline: [[-0.35, 0], [0, -0.35], [0.35, 0], [0, 0.35]] },
  { meaning: "Up: take a run", colour: "#ffe14d", outline: CHEVRON },
  { meaning: "Rise over 25°, or rock", colour: "#ff5540", outline: TRIANGLE },
];
export const SAFE = 2;
// The gradient from which the outer two are given.
export const STEEP = Math.tan((25 * Math.PI) / 180);

// A cell's place in MARKS, if it is known. What must be bypassed is barred, however it slopes from here.
export function markOf({ slope_class, hazard }: HazardMap, cell: number): number | undefined {
  const slope = slope_class[cell];
  if (hazard[cell] === BYPASS) return slope === -1 || slope === -2 ? 0 : MARKS.length - 1;
  return Math.abs(slope) <= SAFE ? slope + SAFE : undefined;
}

// A map is latched, and outlasts the sensor that made it. It is of no use once old, or from a future that was rewound.
export const isCurrent = (made_s: number, now_s: number): boolean => Math.abs(now_s - made_s) < STALE_S;

type Pen = CanvasPath & CanvasDrawPath;

export function drawMark(pen: Pen, mark: Mark, x: number, y: number, half_px: number): void {
  pen.beginPath();
  for (const [right, up] of mark.outline) pen.lineTo(x + half_px * right, y - half_px * up);
  pen.closePath();
  Object.assign(pen, { strokeStyle: "#000", lineWidth: half_px / 4, fillStyle: mark.colour }).stroke();
  pen.fill();
}

// What the sensors have made of the ground. The marks keep their size, so each stands for the worst of a few cells.
export function hazardLayer(latest: () => HazardMap | undefined): Layer {
  return (pen, chart) => {
    const map = latest();
    if (!map) return;
    const { origin_m, cell_m, columns, rows } = map;
    const group = Math.ceil((PATTERN_PX * chart.metresPerPixel) / cell_m);
    // The groups are fixed to the ground, not to the square that follows the rover.
    const [firstColumn, firstRow] = origin_m.map((at_m) => Math.round(at_m / cell_m));
    const worst = new Map<string, { x: number; y: number; mark: number }>();
    for (let cell = 0; cell < columns * rows; ++cell) {
      const mark = markOf(map, cell);
      if (mark === undefined || mark === SAFE) continue;
      const x = Math.floor((firstColumn + (cell % columns)) / group);
      const y = Math.floor((firstRow + Math.floor(cell / columns)) / group);
      const key = `${x} ${y}`;
      if (Math.abs(mark - SAFE) > Math.abs((worst.get(key)?.mark ?? SAFE) - SAFE)) worst.set(key, { x, y, mark });
    }
    const middle_m = (index: number, first: number, axis: number): number =>
      origin_m[axis] + (index * group + (group - 1) / 2 - first) * cell_m;
    for (const { x, y, mark } of worst.values()) {
      const at_px = chart.toPixel(middle_m(x, firstColumn, 0), middle_m(y, firstRow, 1));
      drawMark(pen, MARKS[mark], ...at_px, 0.42 * PATTERN_PX);
    }
  };
}
