import {
  BufferAttribute,
  BufferGeometry,
  Color,
  DoubleSide,
  Group,
  Mesh,
  MeshBasicMaterial,
  MultiplyBlending,
  PlaneGeometry,
  Vector3,
} from "three";

import type { PatchDescription } from "../link/messages";
import type { Ground } from "./ground/ground";
import type { Rover } from "./rover";

const MAX_QUADS = 8000;
const MAX_STRIDE_M = 0.25;
// Further than this between two frames, the rover has been moved or the picture has stalled.
const MAX_JUMP_M = 6;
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

// Where the wheels have sunk in since the page was opened. They are stains, not the engine's ruts.
export class WheelTracks {
  private readonly corners = new BufferAttribute(new Float32Array(18 * MAX_QUADS), 3);
  readonly root = stain(new BufferGeometry().setAttribute("position", this.corners), "#c0c0c0");
  private readonly ends = new Map<string, [Vector3, Vector3]>();
  private quads = 0;

  constructor(private readonly ground: Ground) {
    this.root.visible = false;
  }

  follow(rovers: Rover[]): void {
    for (const rover of rovers) {
      for (const [i, { hub_m, across_m, sunk }] of rover.treads().entries()) {
        const key = `${rover.description.name}/${i}`;
        const edges: [Vector3, Vector3] = [hub_m.clone().add(across_m), hub_m.clone().sub(across_m)];
        const last = this.ends.get(key);
        const travel_m = last ? last[0].distanceTo(edges[0]) : Infinity;
        if (travel_m < Math.min(across_m.length(), MAX_STRIDE_M)) continue;
        if (last && sunk && travel_m < MAX_JUMP_M) this.lay(last, edges, Math.ceil(travel_m / MAX_STRIDE_M));
        this.ends.set(key, edges);
      }
    }
  }

  private lay(from: Vector3[], to: Vector3[], pieces: number): void {
    if (this.quads === 0) this.root.position.copy(from[0]);
    for (let piece = 0; piece < pieces; ++piece) {
      const first = 6 * (this.quads++ % MAX_QUADS);
      [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]].forEach(([side, end], i) => {
        const corner_m = from[side].clone().lerp(to[side], (piece + end) / pieces);
        corner_m.setZ(this.ground.height_m(corner_m.x, corner_m.y) + LIFT_M).sub(this.root.position);
        this.corners.setXYZ(first + i, corner_m.x, corner_m.y, corner_m.z);
      });
      this.corners.addUpdateRange(3 * first, 18);
    }
    this.corners.needsUpdate = this.root.visible = true;
    this.root.geometry.setDrawRange(0, 6 * Math.min(this.quads, MAX_QUADS));
  }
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
