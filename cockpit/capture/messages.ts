// What a capture sends. docs/capture.md describes it.
import type { Point, Rotation, Triple } from "../link/messages";

export interface Pose {
  position: Point;
  orientation: Rotation;
}

export interface CaptureScene {
  title: string;
  capture: {
    scale: number;
    piloted: boolean;
    force_limit_n: number;
    energy_limit_j: number;
    htv: { length_m: number; diameter_m: number; fixture_m: Triple };
    bore_radius_m: number;
    housing_radius_m: number;
    housing_length_m: number;
    plate_radius_m: number;
    shaft_length_m: number;
    shaft_radius_m: number;
    knob_radius_m: number;
    cam_height_m: number;
  };
}
export type Sizes = CaptureScene["capture"];

export interface Capture {
  phase: string;
  limp: boolean;
  in_envelope: boolean;
  closed: number;
  pulled: number;
  base: Pose;
  tip: Pose;
  fixture: Pose; // from the tip, like the wires
  wrench: { force: Point };
  peak_force_n: number;
  housing_load_n: number;
  surplus_j: number;
  joints_m: Float32Array;
  wires_m: Float32Array;
  tension_n: Float32Array;
}

export interface CaptureSummary {
  outcome: string;
  reason?: string;
  peak_force_n: number;
}

declare module "../link/messages" {
  interface Topics {
    "/hadley/capture": Capture;
  }
}
