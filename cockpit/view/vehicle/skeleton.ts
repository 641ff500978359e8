import { Group, Vector3 } from "three";

import type { VehicleDescription } from "../../link/messages";

// One node for each link of a vehicle, with every joint at 0. The first is the root.
export function skeletonOf({ links }: VehicleDescription): Group[] {
  const nodes = links.map(() => new Group());
  links.forEach(({ parent, position_m, orientation }, i) => {
    if (parent < 0) return;
    nodes[i].position.fromArray(position_m);
    nodes[i].quaternion.fromArray(orientation);
    nodes[parent].add(nodes[i]);
  });
  return nodes;
}

export function restingPositions(vehicle: VehicleDescription): Vector3[] {
  return skeletonOf(vehicle).map((node) => node.getWorldPosition(new Vector3()));
}
