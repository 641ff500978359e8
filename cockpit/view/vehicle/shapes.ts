import {
  BoxGeometry,
  BufferGeometry,
  Color,
  CylinderGeometry,
  Float32BufferAttribute,
  LatheGeometry,
  Quaternion,
  SphereGeometry,
  Vector2,
} from "three";
import { toCreasedNormals } from "three/addons/utils/BufferGeometryUtils.js";

import type { Quadruple, Shape, Triple } from "../../link/messages";
import { type Finish, FINISHES } from "../messages";

const TREADS = 24;
const SPOKES = 6;
const CREASE_RAD = 0.6;

export function polyhedron(vertices: ArrayLike<number>, faces: ArrayLike<number>, crease_rad: number): BufferGeometry {
  const geometry = new BufferGeometry().setIndex(Array.from(faces));
  geometry.setAttribute("position", new Float32BufferAttribute(Array.from(vertices), 3));
  return toCreasedNormals(geometry, crease_rad);
}

function plain({ type, half_size_m: [x, y, z], vertices = [], faces = [] }: Shape): BufferGeometry {
  switch (type) {
    case "box":
      return new BoxGeometry(2 * x, 2 * y, 2 * z);
    case "cylinder":
      return new CylinderGeometry(x, x, 2 * z, x > 0.05 ? 28 : 10).rotateX(Math.PI / 2);
    case "sphere":
      return new SphereGeometry(x, 20, 12);
    case "mesh":
      return polyhedron(vertices, faces, CREASE_RAD);
  }
}

// A bare cylinder cannot be seen to turn, so a wheel gets treads and spokes, inside the same outline.
function wheel({ half_size_m: [radius, , half] }: Shape): { geometry: BufferGeometry; brightness: number }[] {
  const section = [[0.62, -0.7], [0.7, -1], [0.9, -1], [0.975, -0.72], [0.975, 0.72], [0.9, 1], [0.7, 1], [0.62, 0.7]];
  const outline = [...section, section[0]].map(([r, z]) => new Vector2(r * radius, z * half));
  const around = (count: number, part: () => BufferGeometry): BufferGeometry[] =>
    Array.from({ length: count }, (_, i) => part().rotateZ((2 * Math.PI * i) / count));
  const chevrons = [-1, 1].flatMap((side) =>
    around(TREADS, () =>
      new BoxGeometry(0.04 * radius, 0.1 * radius, 0.8 * half)
        .rotateX(0.5 * side)
        .translate(0.975 * radius, 0, 0.36 * half * side),
    ),
  );
  const spokes = around(SPOKES, () => new BoxGeometry(0.5 * radius, 0.09 * radius, half).translate(0.4 * radius, 0, 0));
  const hub = new CylinderGeometry(0.24 * radius, 0.24 * radius, 1.5 * half, 16).rotateX(Math.PI / 2);
  return [
    { geometry: new LatheGeometry(outline, 32).rotateX(Math.PI / 2), brightness: 0.6 },
    ...[...chevrons, ...spokes, hub].map((geometry) => ({ geometry, brightness: 1.5 })),
  ];
}

// A shape in its link's frame, as geometries that can be merged with any other's.
export function geometriesOf(shape: Shape, onWheel: boolean): BufferGeometry[] {
  const isTyre = onWheel && shape.type === "cylinder" && shape.half_size_m[0] > 1.5 * shape.half_size_m[2];
  return (isTyre ? wheel(shape) : [{ geometry: plain(shape), brightness: 1 }]).map(({ geometry, brightness }) =>
    painted(placed(geometry, shape), new Color(shape.colour).multiplyScalar(brightness)),
  );
}

export function placed(geometry: BufferGeometry, pose: { position_m: Triple; orientation: Quadruple }): BufferGeometry {
  return geometry.applyQuaternion(new Quaternion(...pose.orientation)).translate(...pose.position_m);
}

// Only positions and normals, three corners a triangle.
export function bare(geometry: BufferGeometry): BufferGeometry {
  return (geometry.index ? geometry.toNonIndexed() : geometry).deleteAttribute("uv");
}

// Makes a geometry fit for a vehicle's material.
export function painted(geometry: BufferGeometry, colour: Color | string, finish: Finish = "paint"): BufferGeometry {
  const part = bare(geometry);
  const { count } = part.getAttribute("position");
  const parts = new Color(colour).toArray();
  return part
    .setAttribute("colour", new Float32BufferAttribute(new Float32Array(3 * count).map((_, i) => parts[i % 3]), 3))
    .setAttribute("finish", new Float32BufferAttribute(new Float32Array(count).fill(FINISHES.indexOf(finish)), 1));
}
