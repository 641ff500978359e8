// The station, the end effector and the HTV as plain solids. Only the end effector and the fixture have the sizes that
// the contact model uses; the rest is scenery.
import {
  BoxGeometry,
  type BufferGeometry,
  CylinderGeometry,
  DoubleSide,
  Group,
  type Material,
  Mesh,
  MeshLambertMaterial,
  Path,
  Shape,
  ExtrudeGeometry,
  SphereGeometry,
  Vector3,
} from "three";

import type { Sizes } from "./messages";

const paint = (color: number): MeshLambertMaterial => new MeshLambertMaterial({ color });
export const WHITE = paint(0xe8e6df);
export const GREY = paint(0x7d828a);
const GOLD = paint(0xc9973a);
const CELLS = paint(0x24336b);
const GLASS = new MeshLambertMaterial({
  color: 0xe8e6df,
  transparent: true,
  opacity: 0.2,
  depthWrite: false,
  side: DoubleSide,
});

function solid(geometry: BufferGeometry, material: Material, x = 0, y = 0, z = 0): Mesh {
  return new Mesh(geometry.translate(x, y, z), material);
}

const alongZ = (radius: number, length: number, open = false): BufferGeometry =>
  new CylinderGeometry(radius, radius, length, 32, 1, open).rotateX(Math.PI / 2);
const alongX = (front: number, back: number, length: number): BufferGeometry =>
  new CylinderGeometry(front, back, length, 40).rotateZ(-Math.PI / 2);

function ring(inner: number, outer: number, depth: number): BufferGeometry {
  const section = new Shape().absarc(0, 0, outer, 0, 2 * Math.PI);
  section.holes.push(new Path().absarc(0, 0, inner, 0, 2 * Math.PI));
  return new ExtrudeGeometry(section, { depth, bevelEnabled: false, curveSegments: 20 });
}

// A cylinder between two points that move.
export class Rod extends Mesh {
  constructor(radius_m: number, material: Material, sides = 16) {
    super(new CylinderGeometry(radius_m, radius_m, 1, sides), material);
  }

  span(from: Vector3, to: Vector3): void {
    const along = to.clone().sub(from);
    this.position.copy(from).addScaledVector(along, 0.5);
    this.scale.y = Math.max(along.length(), 1e-6);
    this.quaternion.setFromUnitVectors(new Vector3(0, 1, 0), along.normalize());
  }
}

export function station(scale: number): Group {
  const group = new Group().add(
    solid(alongZ(0.3, 1), GREY, 0, 0, 0.5),
    solid(alongX(2.1, 2.1, 8), WHITE, 0, 0, 3),
    solid(alongX(1.2, 1.2, 2), GREY, -5, 0, 3),
    solid(alongX(2.1, 2.1, 9), WHITE, -10.5, 0, 3),
    solid(new BoxGeometry(2, 50, 2), GREY, -10, 0, 6),
  );
  for (const y of [-23, -17, 17, 23]) group.add(solid(new BoxGeometry(30, 4.5, 0.1), GOLD, -10, y, 6));
  group.scale.setScalar(scale);
  return group;
}

// Its housing is drawn as glass, to show the wires.
export function effector({ bore_radius_m, housing_radius_m, housing_length_m }: Sizes): Group {
  return new Group().add(
    solid(ring(bore_radius_m, housing_radius_m, 0.03 * housing_length_m), GREY),
    solid(alongZ(housing_radius_m, housing_length_m, true), GLASS, 0, 0, housing_length_m / 2),
    solid(alongZ(housing_radius_m, 0.6 * housing_length_m), WHITE, 0, 0, 1.3 * housing_length_m),
  );
}

function fixture(sizes: Sizes): Group {
  const { plate_radius_m, shaft_length_m, shaft_radius_m, knob_radius_m, cam_height_m } = sizes;
  const knob_m = shaft_length_m - knob_radius_m;
  const group = new Group().add(
    solid(alongZ(plate_radius_m, plate_radius_m), paint(0x9aa0a8), 0, 0, -plate_radius_m / 2),
    solid(alongZ(shaft_radius_m, knob_m), WHITE, 0, 0, knob_m / 2),
    solid(new SphereGeometry(knob_radius_m, 16, 10), WHITE, 0, 0, knob_m),
  );
  const outer_m = sizes.housing_radius_m;
  const ridge = new Shape().moveTo(0.35 * outer_m, 0).lineTo(outer_m, 0).lineTo(outer_m, cam_height_m);
  ridge.lineTo(sizes.bore_radius_m, cam_height_m);
  for (const third of [0, 1, 2]) {
    const cam = new ExtrudeGeometry(ridge, { depth: 2 * shaft_radius_m, bevelEnabled: false });
    cam.translate(0, 0, -shaft_radius_m).rotateX(Math.PI / 2).rotateZ((third * 2 * Math.PI) / 3);
    group.add(solid(cam, paint(0x33373d)));
  }
  return group;
}

// In the fixture's frame.
export function htv(sizes: Sizes): Group {
  const { length_m: length, diameter_m, fixture_m } = sizes.htv;
  const radius = diameter_m / 2;
  const hull = new Group().add(
    solid(alongX(radius, radius, 0.52 * length), GOLD, 0.18 * length),
    solid(alongX(0.45 * radius, radius, 0.06 * length), WHITE, 0.47 * length),
    solid(alongX(radius, radius, 0.24 * length), CELLS, -0.2 * length),
    solid(alongX(radius, 0.8 * radius, 0.18 * length), GOLD, -0.41 * length),
  );
  for (const x of [0.44, 0.24, -0.08, -0.32]) {
    hull.add(solid(alongX(1.005 * radius, 1.005 * radius, 0.008 * length), GREY, x * length));
  }
  hull.position.fromArray(fixture_m).negate();
  return new Group().add(hull, fixture(sizes));
}
