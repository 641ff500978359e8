import type { Layer } from "./chart";
import { COLOURS, label, strokeEdged } from "./pen";

const LONGEST_BAR_PX = 90;

// The scale bar, the arrow to the map's north, and a cross on what Enter would tap.
export const furniture: Layer = (pen, { canvas, metresPerPixel, width_px, height_px }) => {
  const longest_m = LONGEST_BAR_PX * metresPerPixel;
  const decade_m = 10 ** Math.floor(Math.log10(longest_m));
  const bar_m = decade_m * ([5, 2].find((step) => step * decade_m <= longest_m) ?? 1);
  const [end_px, base_px] = [10 + bar_m / metresPerPixel, height_px - 10];
  pen.beginPath();
  for (const [x, y] of [[10, -4], [10, 0], [end_px, 0], [end_px, -4]]) pen.lineTo(x, base_px + y);
  pen.moveTo(width_px - 14, 40);
  pen.lineTo(width_px - 14, 22);
  pen.moveTo(width_px - 18, 28);
  pen.lineTo(width_px - 14, 22);
  pen.lineTo(width_px - 10, 28);
  for (const [x, y] of canvas.matches(":focus-visible") ? [[9, 0], [0, 9]] : []) {
    pen.moveTo(width_px / 2 - x, height_px / 2 - y);
    pen.lineTo(width_px / 2 + x, height_px / 2 + y);
  }
  strokeEdged(pen, COLOURS.ink, 1.5);
  label(pen, bar_m < 1000 ? `${bar_m} m` : `${bar_m / 1000} km`, 15, base_px - 5);
  label(pen, "N", width_px - 18, 17);
};
