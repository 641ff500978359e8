// What the engine sends about how things look. docs/live-link.md describes it.
import type { Quadruple, Triple } from "../link/messages";

export const FINISHES = ["paint", "metal", "foil", "fabric", "glass", "lamp", "wire"] as const;
export type Finish = (typeof FINISHES)[number];

export interface TrimPiece {
  type: "box" | "ball" | "rod" | "turned" | "hull";
  finish: Finish;
  colour: string;
  position_m: Triple;
  orientation: Quadruple;
  size_m: Triple;
  radius_m: number;
  points_m: Triple[];
  profile_m: [number, number][];
  sweep_deg: [number, number];
  copies: number;
  paired: boolean;
}

export interface Conditions {
  sun_set: boolean;
  sun_elevation_rad: number;
  sun_azimuth_rad: number;
  visibility_m: number;
}

export interface RutChanges {
  cell_m: number;
  afresh: boolean;
  version: number;
  slots: Int32Array;
  columns: Int32Array;
  rows: Int32Array;
  depths_10um: Uint16Array;
}

declare module "../link/messages" {
  interface LinkDescription {
    trim?: { name: string; position_m: Triple; orientation: Quadruple; signs: Triple }[];
  }
  interface VehicleDescription {
    trim?: Record<string, TrimPiece[]>;
  }
  interface Topics {
    "/hadley/conditions": Conditions;
    "/hadley/uplink": { data: string };
  }
  interface Services {
    "/hadley/terrain/ruts": { request: { version: number }; response: RutChanges };
  }
}
