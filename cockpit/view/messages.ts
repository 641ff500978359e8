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

export interface TyreDescription {
  radius_m: number;
  width_m: number;
  hub_m: Triple;
  axle: Triple;
  forward_sign: number;
}

export interface Handling {
  acceleration_m_s2: number;
  braking_m_s2: number;
  power_w: number;
  hub_motors: boolean;
  steering: string;
  turning_radius_m: number;
  steering_rate_rad_s: number;
}

export interface Corridor {
  width_m: number;
  points_m: [number, number][];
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

// The optional keys of a vehicle are missing from the scenes of older recordings.
declare module "../link/messages" {
  interface LinkDescription {
    trim?: { name: string; position_m: Triple; orientation: Quadruple; signs: Triple }[];
  }
  interface VehicleDescription {
    start_m?: [number, number];
    handling?: Handling;
    tyres?: TyreDescription[];
    trim?: Record<string, TrimPiece[]>;
  }
  interface SceneDescription {
    north_rad?: number;
    stereo?: boolean;
    corridor?: Corridor;
  }
  interface JointState {
    velocity: Float64Array;
  }
  interface Topics {
    "/hadley/conditions": Conditions;
    "/hadley/uplink": { data: string };
  }
  interface Services {
    "/hadley/terrain/ruts": { request: { version: number }; response: RutChanges };
  }
}
