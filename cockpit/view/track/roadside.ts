import { type BufferGeometry, Color, CylinderGeometry, IcosahedronGeometry, MathUtils, Mesh } from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

import type { Quadruple, TrackDescription } from "../../link/messages";
import { CASTS_SHADOW, type Sunlight } from "../light/sunlight";
import { vehicleMaterial } from "../solid";
import { painted } from "../vehicle/shapes";

export const SHOULDER_M = 1.5;
const [POST_SPACING_M, TREE_SPACING_M] = [25, 17];
const MAX_OF_A_KIND = 130;

function upright(low_m: number, high_m: number, radii_m: number[], sides: number, colour: string): BufferGeometry {
  const geometry = new CylinderGeometry(radii_m[1], radii_m[0], high_m - low_m, sides);
  return painted(geometry.rotateX(Math.PI / 2).translate(0, 0, (low_m + high_m) / 2), colour);
}

function tree(fine: boolean): BufferGeometry {
  const spread = (size: number): number => size * (MathUtils.seededRandom() - 0.5);
  const leaves = new Color().setHSL(0.26 + spread(0.07), 0.6, 0.045 + spread(0.025));
  const boughs = Array.from({ length: fine ? 7 : 3 }, (_, i) => {
    const bough = new IcosahedronGeometry((fine ? 1.9 : 2.5) + spread(1), fine ? 1 : 0).rotateZ(spread(6));
    return painted(bough.translate(spread(4), spread(4), 4.4 + i * (fine ? 0.6 : 1.5)), leaves, "fabric");
  });
  const size = 1 + spread(0.6);
  return mergeGeometries([upright(0, 4, [0.3, 0.2], 5, "#3d3328"), ...boughs]).scale(size, size, size);
}

// What stands beside the road, to show its speed. Nothing collides with it.
function verge({ lane_width_m }: TrackDescription, [west, , east]: Quadruple, fine: boolean): BufferGeometry[] {
  const verge_m = -lane_width_m / 2 - SHOULDER_M - 0.5;
  const row = (spacing_m: number): number[] => {
    const count = Math.min(Math.floor((east - west) / spacing_m), MAX_OF_A_KIND);
    return Array.from({ length: count }, (_, i) => west + ((east - west) * (i + 0.5)) / count);
  };
  const post = mergeGeometries([
    upright(0, 0.7, [0.06, 0.06], 4, "#f0f0f0"),
    upright(0.7, 0.95, [0.06, 0.06], 4, "#181818"),
  ]);
  MathUtils.seededRandom(3);
  const scattered = (x_m: number): [number, number, number] => [
    x_m + 12 * MathUtils.seededRandom(),
    verge_m - 8 - 40 * MathUtils.seededRandom() ** 2,
    0,
  ];
  return [
    ...row(POST_SPACING_M).map((x_m) => post.clone().translate(x_m, verge_m, 0)),
    ...row(TREE_SPACING_M).map((x_m) => tree(fine).translate(...scattered(x_m))),
  ];
}

// A track's cones, posts and trees as one mesh, if it has any.
export function roadsideOf(track: TrackDescription, bounds_m: Quadruple, sunlight: Sunlight, fine: boolean): Mesh[] {
  const bands: [number, number, string][] = [[0, 0.22, "#ff5a0a"], [0.22, 0.34, "#ffffff"], [0.34, 0.5, "#ff5a0a"]];
  const cone = mergeGeometries(
    bands.map(([low_m, high_m, colour]) => upright(low_m, high_m, [0.15 - low_m / 4, 0.15 - high_m / 4], 10, colour)),
  );
  const cones = track.cones_m.map(([x_m, y_m]) => cone.clone().translate(x_m, y_m, 0));
  const things = [...cones, ...verge(track, bounds_m, fine)];
  if (things.length === 0) return [];
  const scenery = new Mesh(mergeGeometries(things), vehicleMaterial(sunlight));
  scenery.layers.enable(CASTS_SHADOW);
  return [scenery];
}
