import { Vector3 } from "three";

import type { Capture } from "./messages";

export const WIRE_SEGMENTS = 12;

// A wire as points from anchor to anchor: two straight legs if it is taut, or else a bow that stays in its groove.
export function wirePoints(state: Capture, wire: number): Vector3[] {
  const [from, bend, to] = [0, 3, 6].map((offset) => new Vector3().fromArray(state.wires_m, 9 * wire + offset));
  const ring_m = Math.hypot(from.x, from.y);
  const bow = bend.clone().sub(from.clone().lerp(to, 0.5));
  return Array.from({ length: WIRE_SEGMENTS + 1 }, (_, i) => {
    const share = i / WIRE_SEGMENTS;
    if (state.tension_n[wire] > 0) return bend.clone().lerp(share < 0.5 ? from : to, Math.abs(1 - 2 * share));
    const point = from.clone().lerp(to, share).addScaledVector(bow, 4 * share * (1 - share));
    const within = Math.min(ring_m / Math.hypot(point.x, point.y), 1);
    return point.set(within * point.x, within * point.y, point.z);
  });
}
