import { pause } from "../../common/pause";
import { NO_GO, type Quadruple } from "../../link/messages";
import { shadowDrop_m, sweepShadows } from "../light/sun";
import type { Tiling } from "../quality";
import type { Sheet } from "./sheet";

const EDGE_BAND_M = 4;

// A sheet, and what follows from it for the picture. It never changes.
export interface Relief {
  sheet: Sheet;
  tiling: Tiling;
  shadowTops_m: Float64Array;
  // Red and green hold the normal; blue is over a half in sunlight; alpha marks holes in the map's source.
  texels: Uint8ClampedArray;
}

// `coarser` casts the shadows that come from beyond the sheet. The pauses let frames be drawn meanwhile.
export async function reliefOf(sheet: Sheet, tiling: Tiling, bounds_m: Quadruple, coarser?: Relief): Promise<Relief> {
  const { cell_m, column, row, side } = sheet.square;
  await pause();
  const shadowTops_m = sweepShadows(sheet.heights_m, side, cell_m, (x, y) => {
    const [x_m, y_m] = [(column + x) * cell_m, (row + y) * cell_m];
    const edge_m = sheet.sample(sheet.heights_m, x_m, y_m);
    return coarser ? Math.max(edge_m, coarser.sheet.sample(coarser.shadowTops_m, x_m, y_m)) : edge_m;
  });
  await pause();
  return { sheet, tiling, shadowTops_m, texels: texelsOf(sheet, shadowTops_m, bounds_m) };
}

function texelsOf(sheet: Sheet, shadowTops_m: Float64Array, [west, south, east, north]: Quadruple): Uint8ClampedArray {
  const { heights_m, validity } = sheet;
  const { cell_m, column, row, side } = sheet.square;
  const drop_m = shadowDrop_m(cell_m);
  const texels = new Uint8ClampedArray(4 * side * side);
  for (let y = 0, i = 0; y < side; ++y) {
    const down = y > 0 ? 1 : 0;
    const up = y < side - 1 ? 1 : 0;
    for (let x = 0; x < side; ++x, ++i) {
      const left = x > 0 ? 1 : 0;
      const right = x < side - 1 ? 1 : 0;
      const slopeX = (heights_m[i + right] - heights_m[i - left]) / ((left + right) * cell_m);
      const slopeY = (heights_m[i + up * side] - heights_m[i - down * side]) / ((up + down) * cell_m);
      const scale = 127 / Math.sqrt(1 + slopeX * slopeX + slopeY * slopeY);
      texels[4 * i] = 128 - scale * slopeX;
      texels[4 * i + 1] = 128 - scale * slopeY;
      texels[4 * i + 2] = 128 + (127 * (heights_m[i] - shadowTops_m[i])) / drop_m;
      if (validity[i] !== NO_GO) continue;
      const [x_m, y_m] = [(column + x) * cell_m, (row + y) * cell_m];
      // Off the map only a band is marked: it warns, and leaves the view alone.
      const outside_m = Math.max(west - x_m, x_m - east, south - y_m, y_m - north);
      if (outside_m < EDGE_BAND_M && (outside_m < -cell_m || cell_m < EDGE_BAND_M)) texels[4 * i + 3] = 255;
    }
  }
  return texels;
}
