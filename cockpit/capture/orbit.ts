import {
  DirectionalLight,
  HemisphereLight,
  Mesh,
  MeshBasicMaterial,
  type Object3D,
  PerspectiveCamera,
  Scene,
  SphereGeometry,
  Vector3,
} from "three";

import { clamp } from "../common/numbers";
import type { Capture, Pose, Sizes } from "./messages";
import { effector, GREY, htv, Rod, station, WHITE } from "./models";
import { WIRE_SEGMENTS, wirePoints } from "./wires";

export type CameraName = "end effector" | "boresight" | "station";

const SLACK = new MeshBasicMaterial({ color: 0x5cd9f2 });
const TAUT = new MeshBasicMaterial({ color: 0xffb13d });
const BOOM_RADIUS_M = 0.175;

function place(object: Object3D, { position, orientation }: Pose): void {
  object.position.copy(position);
  object.quaternion.copy(orientation);
}

// The station, its arm and the HTV, and a camera on them.
export class Orbit {
  readonly scene = new Scene();
  readonly camera: PerspectiveCamera;
  private readonly station: Object3D;
  private readonly effector: Object3D;
  private readonly htv: Object3D;
  private readonly joints: Mesh[];
  private readonly links: Rod[];
  private readonly wires: Rod[][];

  constructor(private readonly sizes: Sizes) {
    const { scale } = sizes;
    this.camera = new PerspectiveCamera(45, 1, 0.05 * scale, 300 * scale);
    this.station = station(scale);
    this.effector = effector(sizes);
    this.htv = htv(sizes);
    const ball = new SphereGeometry(1.3 * BOOM_RADIUS_M * scale, 16, 10);
    this.joints = Array.from({ length: 7 }, () => new Mesh(ball, GREY));
    this.links = this.joints.map(() => new Rod(BOOM_RADIUS_M * scale, WHITE));
    this.wires = [0, 1, 2].map(() => Array.from({ length: WIRE_SEGMENTS }, () => new Rod(0.0035 * scale, SLACK, 6)));
    this.effector.add(this.htv, ...this.wires.flat());

    const sun = new DirectionalLight(0xffffff, 2.2);
    sun.position.set(-0.3, -0.8, 0.6);
    // The Earth, below, lights the shadows.
    const earthshine = new HemisphereLight(0x555555, 0x7f9fd0, 1.6);
    earthshine.position.set(0, 0, 1);
    this.scene.add(sun, earthshine, this.station, this.effector, ...this.joints, ...this.links);
  }

  show(state: Capture, camera: CameraName): void {
    place(this.station, state.base);
    place(this.effector, state.tip);
    place(this.htv, state.fixture);
    this.effector.updateMatrixWorld();
    this.joints.forEach((joint, i) => joint.position.fromArray(state.joints_m, 3 * i));
    const wrist = this.atTip(0, 0, 1.5 * this.sizes.housing_length_m);
    this.links.forEach((link, i) => link.span(this.joints[i].position, this.joints.at(i + 1)?.position ?? wrist));
    this.wires.forEach((rods, wire) => {
      const points = wirePoints(state, wire);
      rods.forEach((rod, i) => {
        rod.span(points[i], points[i + 1]);
        rod.material = state.tension_n[wire] > 0 ? TAUT : SLACK;
      });
    });
    this.aim(state, camera);
    this.camera.updateProjectionMatrix();
  }

  private atTip(x_m: number, y_m: number, z_m: number): Vector3 {
    return this.effector.localToWorld(new Vector3(x_m, y_m, z_m));
  }

  // The tip's x is up the screen, or into it, and its y to the left.
  private aim(state: Capture, name: CameraName): void {
    const { camera } = this;
    const { scale, housing_length_m } = this.sizes;
    camera.fov = name === "boresight" ? 60 : 42;
    camera.up.fromArray(name === "boresight" ? [1, 0, 0] : [0, 0, 1]);
    if (name === "station") {
      camera.position.set(24, -30, 1).multiplyScalar(scale);
      camera.lookAt(new Vector3(2, 0, -5).multiplyScalar(scale));
      return;
    }
    camera.up.applyQuaternion(this.effector.quaternion);
    if (name === "boresight") {
      camera.position.copy(this.atTip(0, 0, 0.9 * housing_length_m));
      camera.lookAt(this.effector.position);
      return;
    }
    const gap_m = clamp(-state.fixture.position.z, 0, 2 * scale);
    const distance_m = 1.35 * scale + 1.2 * gap_m;
    const middle_m = 0.2 * scale - gap_m / 2;
    camera.position.copy(this.atTip(-0.88 * distance_m, -0.2 * distance_m, middle_m + 0.42 * distance_m));
    camera.lookAt(this.atTip(0, 0, middle_m));
  }
}
