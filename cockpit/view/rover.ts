import { Box3, type BufferGeometry, type Group, MathUtils, Mesh, Quaternion, Vector3 } from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

import type { Link } from "../link/link";
import type { JointState, Odometry, VehicleDescription } from "../link/messages";
import type { Ground } from "./ground/ground";
import { geometriesOf } from "./shapes";
import { skeletonOf } from "./skeleton";
import { solidMaterial } from "./solid";
import { CASTS_SHADOW, type Sunlight } from "./sunlight";
import { Samples } from "./timeline";

// A vehicle, drawn from its description and moved by its topics.
export class Rover {
  readonly root: Group;
  readonly length_m: number;
  readonly poses = new Samples<Odometry>();
  private readonly joints = new Samples<JointState>();
  private readonly nodes: Group[];
  private sinkages_m?: Float32Array;
  private readonly shadowTop_m = { value: 0 };

  constructor(
    readonly description: VehicleDescription,
    link: Link,
    first: boolean,
    sunlight: Sunlight,
  ) {
    this.nodes = skeletonOf(description);
    this.root = this.nodes[0];
    const material = solidMaterial(sunlight, { shadowTop_m: this.shadowTop_m });
    description.links.forEach(({ name, shapes }, i) => {
      const parts: BufferGeometry[] = shapes.flatMap((shape) => geometriesOf(shape, description.wheels.includes(name)));
      if (parts.length === 0) return;
      const mesh = new Mesh(mergeGeometries(parts), material);
      mesh.layers.enable(CASTS_SHADOW);
      this.nodes[i].add(mesh);
    });
    this.length_m = Math.max(new Box3().setFromObject(this.root).getSize(new Vector3()).x, 0.2);

    const prefix = first ? undefined : description.name;
    link.subscribe("/odom", (odometry, time_s) => this.poses.add(odometry, time_s), prefix);
    link.subscribe("/joint_states", (joints, time_s) => this.joints.add(joints, time_s), prefix);
    link.subscribe("/hadley/vehicle", ({ wheel_sinkage_m }) => (this.sinkages_m = wheel_sinkage_m), prefix);
  }

  moveTo(time_s: number): void {
    const poses = this.poses.around(time_s);
    const joints = this.joints.around(time_s);
    this.root.visible = poses !== undefined;
    if (poses) {
      const [before, after] = [poses.before.pose.pose, poses.after.pose.pose];
      this.root.position.copy(before.position).lerp(after.position, poses.share);
      const [from, to] = [before, after].map(({ orientation: { x, y, z, w } }) => new Quaternion(x, y, z, w));
      this.root.quaternion.slerpQuaternions(from, to, poses.share);
    }
    if (!joints) return;
    this.description.links.forEach(({ joint, parent, position_m, orientation }, i) => {
      const index = joint ? joints.before.name.indexOf(joint.name) : -1;
      if (!joint || index < 0 || parent < 0) return;
      const position = MathUtils.lerp(joints.before.position[index], joints.after.position[index], joints.share);
      const node = this.nodes[i];
      node.position.fromArray(position_m);
      node.quaternion.fromArray(orientation);
      if (joint.type === "hinge") node.rotateOnAxis(new Vector3(...joint.axis), position);
      else node.translateOnAxis(new Vector3(...joint.axis), position);
    });
  }

  // Each wheel's hub, and from there to its left edge, on the map. It is `sunk` if the engine says so.
  treads(): { hub_m: Vector3; across_m: Vector3; sunk: boolean }[] {
    this.root.updateMatrixWorld(true);
    const toMap = this.root.matrix.clone().multiply(this.root.matrixWorld.clone().invert());
    return this.description.wheels.map((wheel, i) => {
      const index = this.description.links.findIndex(({ name }) => name === wheel);
      const { joint, shapes } = this.description.links[index];
      const frame = toMap.clone().multiply(this.nodes[index].matrixWorld);
      const halfWidth_m = shapes.find(({ type }) => type === "cylinder")?.half_size_m[2] ?? 0.03 * this.length_m;
      const across_m = new Vector3(...(joint?.axis ?? [0, 1, 0])).transformDirection(frame).multiplyScalar(halfWidth_m);
      return { hub_m: new Vector3().setFromMatrixPosition(frame), across_m, sunk: (this.sinkages_m?.[i] ?? 0) > 0 };
    });
  }

  shade(ground: Ground, origin_m: Vector3): void {
    this.shadowTop_m.value = ground.shadowTop_m(this.root.position.x, this.root.position.y) - origin_m.z;
  }
}
