import {
  type BufferGeometry,
  Color,
  DoubleSide,
  Group,
  Mesh,
  MeshBasicMaterial,
  MultiplyBlending,
  PlaneGeometry,
} from "three";

import type { PatchDescription } from "../link/messages";
import type { Ground } from "./ground/ground";

const LIFT_M = 0.002;
const PATCH_QUADS = 48;
const PATCH_TINTS = ["#e6d2b4", "#bed2e6", "#c8dcbe", "#e1c3c8"];

// Darkens the ground that it lies on, whatever the light.
function stain(geometry: BufferGeometry, colour: string): Mesh {
  const material = new MeshBasicMaterial({
    color: new Color(colour),
    blending: MultiplyBlending,
    premultipliedAlpha: true,
    transparent: true,
    depthWrite: false,
    polygonOffset: true,
    polygonOffsetFactor: -2,
    polygonOffsetUnits: -2,
    side: DoubleSide,
  });
  return Object.assign(new Mesh(geometry, material), { frustumCulled: false });
}

// A tint on each of the scenario's patches of another soil.
export class SoilPatches {
  readonly root = new Group();
  private readonly meshes: Mesh[];

  constructor(
    patches: PatchDescription[],
    private readonly ground: Ground,
  ) {
    const soils = [...new Set(patches.map(({ soil }) => soil))];
    this.meshes = patches.map(({ soil, x_m: [west, east], y_m: [south, north] }) => {
      const plane = new PlaneGeometry(east - west, north - south, PATCH_QUADS, PATCH_QUADS);
      const mesh = stain(plane, PATCH_TINTS[soils.indexOf(soil) % PATCH_TINTS.length]);
      mesh.position.set((west + east) / 2, (south + north) / 2, 0);
      this.root.add(mesh);
      return mesh;
    });
  }

  drape(): void {
    for (const { position, geometry } of this.meshes) {
      const nodes = geometry.getAttribute("position");
      for (let i = 0; i < nodes.count; ++i) {
        nodes.setZ(i, this.ground.height_m(position.x + nodes.getX(i), position.y + nodes.getY(i)) + LIFT_M);
      }
      nodes.needsUpdate = true;
    }
  }
}
