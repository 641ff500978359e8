// What the engine sends and accepts for a rover with free axles. docs/shrew.md describes it.

export const POSES = ["standard", "crab", "symmetric", "front", "rear"] as const;

export interface Articulation {
  pose: string;
  yaw_rad: Float64Array;
  inching: boolean;
  resistance_n: Float64Array;
  weak_side: number;
  bogging: boolean;
  coupling: boolean;
  coupled_to: Int32Array;
  hitch_pull_n: Float64Array;
}

declare module "./messages" {
  interface Topics {
    "/hadley/articulation": Articulation;
  }
  interface Commands extends Record<"inchworm_on" | "inchworm_off" | "couple" | "uncouple", object> {
    pose: { pose: (typeof POSES)[number]; angle_deg: number };
  }
}
