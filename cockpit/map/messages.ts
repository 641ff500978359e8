// What the autonomy knows of the ground. docs/navigation.md describes it.

export interface HazardMap {
  origin_m: Float64Array;
  cell_m: number;
  columns: number;
  rows: number;
  slope_class: Int8Array;
  hazard: Uint8Array;
}

export interface SafeReturn {
  x_m: Float64Array;
  y_m: Float64Array;
  length_m: number;
  energy_wh: number;
  battery_wh: number;
  warning: boolean;
}

declare module "../link/messages" {
  interface Topics {
    "/hadley/hazards": HazardMap;
    "/hadley/safe_return": SafeReturn;
  }
}
