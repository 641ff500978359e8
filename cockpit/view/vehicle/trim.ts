import {
  BoxGeometry,
  BufferGeometry,
  CapsuleGeometry,
  CylinderGeometry,
  Float32BufferAttribute,
  LatheGeometry,
  MathUtils,
  Quaternion,
  SphereGeometry,
  Vector2,
  Vector3,
} from "three";
import { ConvexGeometry } from "three/addons/geometries/ConvexGeometry.js";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";
import { mergeGeometries, toCreasedNormals } from "three/addons/utils/BufferGeometryUtils.js";

import type { Triple } from "../../link/messages";
import type { TrimPiece } from "../messages";
import { bare, painted, placed } from "./shapes";

const CREASE_RAD = 0.8;
const WIRES = 64;
// A thinner rod needs no round ends.
const THICK_M = 0.03;
const NUDGE_M = 1e-6;
const Y = new Vector3(0, 1, 0);

function reverseWinding(geometry: BufferGeometry): BufferGeometry {
  for (const { array, itemSize } of Object.values(geometry.attributes)) {
    for (let first = 0; first < array.length; first += 3 * itemSize) {
      for (let i = first; i < first + itemSize; ++i) [array[i], array[i + itemSize]] = [array[i + itemSize], array[i]];
    }
  }
  return geometry;
}

// A copy, reflected along each axis whose sign is -1.
export function reflected(geometry: BufferGeometry, [x, y, z]: Triple): BufferGeometry {
  const copy = geometry.clone().scale(x, y, z);
  return x * y * z < 0 ? reverseWinding(copy) : copy;
}

function twoSided(sheet: BufferGeometry): BufferGeometry {
  const back = reverseWinding(sheet.clone());
  const { array } = back.getAttribute("normal");
  for (let i = 0; i < array.length; ++i) array[i] *= -1;
  return mergeGeometries([sheet, back]);
}

function box({ size_m, finish }: TrimPiece, fine: boolean): BufferGeometry {
  const thinnest_m = Math.min(...size_m);
  if (thinnest_m < THICK_M || !(fine || finish === "fabric")) return new BoxGeometry(...size_m);
  const soft = finish === "fabric";
  return new RoundedBoxGeometry(...size_m, soft && fine ? 2 : 1, (soft ? 0.24 : 0.08) * thinnest_m);
}

function rod({ points_m, radius_m }: TrimPiece, fine: boolean): BufferGeometry {
  const points = points_m.map((point) => new Vector3(...point));
  const lengths = points.slice(1).map((end, i) => {
    const span = end.clone().sub(points[i]);
    const length =
      radius_m > THICK_M
        ? new CapsuleGeometry(radius_m, span.length(), fine ? 4 : 2, fine ? 14 : 7)
        : new CylinderGeometry(radius_m, radius_m, span.length() + radius_m, fine ? 6 : 3, 1, true);
    const middle = end.clone().addScaledVector(span, -0.5);
    const turn = new Quaternion().setFromUnitVectors(Y, span.normalize());
    return bare(length).applyQuaternion(turn).translate(middle.x, middle.y, middle.z);
  });
  return mergeGeometries(lengths);
}

// Two sets of flat wires, which wind opposite ways along the profile.
function weave({ profile_m, radius_m }: TrimPiece, from_rad: number, sweep_rad: number): BufferGeometry {
  const widest_m = Math.max(...profile_m.map(([r]) => r), radius_m);
  let along_m = 0;
  const twists_rad = profile_m.map(([r, z], i) => {
    if (i > 0) along_m += Math.hypot(r - profile_m[i - 1][0], z - profile_m[i - 1][1]);
    return (0.7 * along_m) / widest_m;
  });
  const corners: number[] = [];
  for (let wire = 0; wire < 2 * WIRES; ++wire) {
    const edge = (row: number, side: number): Triple => {
      const [r, z] = profile_m[row];
      const turn_rad = from_rad + (sweep_rad * (wire >> 1)) / WIRES + (wire % 2 ? 1 : -1) * twists_rad[row];
      const angle_rad = turn_rad + (side * Math.SQRT2 * radius_m) / Math.max(r, radius_m);
      return [r * Math.cos(angle_rad), r * Math.sin(angle_rad), z];
    };
    for (let row = 1; row < profile_m.length; ++row) {
      const quad = [edge(row - 1, -1), edge(row - 1, 1), edge(row, 1), edge(row, -1)];
      corners.push(...[0, 1, 2, 0, 2, 3].flatMap((i) => quad[i]));
    }
  }
  const geometry = new BufferGeometry().setAttribute("position", new Float32BufferAttribute(corners, 3));
  geometry.computeVertexNormals();
  return geometry;
}

// Without smoothed edges, fine wires would only flicker.
function turned(piece: TrimPiece, fine: boolean): BufferGeometry {
  const [from_rad, to_rad] = piece.sweep_deg.map((angle_deg) => MathUtils.degToRad(angle_deg));
  const sweep_rad = to_rad - from_rad;
  if (piece.finish === "wire" && fine) return twoSided(weave(piece, from_rad, sweep_rad));
  const profile = piece.profile_m.map((row) => new Vector2(...row));
  const large = profile.some(({ x }) => x > 0.1);
  const steps = Math.max(Math.ceil((large ? 2.5 : 1) * (fine ? 2 : 1) * Math.abs(sweep_rad)), 3);
  const sheet = new LatheGeometry(profile, steps, from_rad + Math.PI / 2, sweep_rad).rotateX(Math.PI / 2);
  return twoSided(bare(toCreasedNormals(sheet, CREASE_RAD)));
}

// Three points are nudged, since a hull of points that lie in one line cannot be found.
function hull({ points_m }: TrimPiece): BufferGeometry {
  const points = points_m.map((point) => new Vector3(...point));
  for (const axis of [0, 1, 2]) points[axis].setComponent(axis, points_m[axis][axis] + NUDGE_M);
  return toCreasedNormals(new ConvexGeometry(points), CREASE_RAD);
}

function formOf(piece: TrimPiece, fine: boolean): BufferGeometry {
  switch (piece.type) {
    case "box":
      return box(piece, fine);
    case "ball":
      return new SphereGeometry(0.5, fine ? 20 : 10, fine ? 14 : 7).scale(...piece.size_m);
    case "rod":
      return rod(piece, fine);
    case "turned":
      return turned(piece, fine);
    case "hull":
      return hull(piece);
  }
}

// A link's trim, in that link's frame, as a geometry that can be merged with any shape's.
export function geometryOfTrim(pieces: TrimPiece[], fine: boolean): BufferGeometry {
  const parts = pieces.flatMap((piece) => {
    const { copies, colour, finish, paired } = piece;
    const form = bare(formOf(piece, fine));
    const ring = Array.from({ length: copies }, (_, i) => form.clone().rotateZ((2 * Math.PI * i) / copies));
    const part = painted(placed(mergeGeometries(ring), piece), colour, finish);
    return paired ? [part, reflected(part, [1, -1, 1])] : [part];
  });
  return mergeGeometries(parts);
}
