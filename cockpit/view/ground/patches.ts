import { Color, DoubleSide, Group, Mesh, MultiplyBlending, PlaneGeometry, type ShaderMaterial } from "three";

import type { PatchDescription } from "../../link/messages";
import type { Sunlight } from "../light/sunlight";
import type { Ground } from "./ground";

const LIFT_M = 0.002;
const PATCH_QUADS = 48;
const PATCH_TINTS = ["#e6d2b4", "#bed2e6", "#c8dcbe", "#e1c3c8"];

const VERTEX_GLSL = /* glsl */ `
  varying vec3 point;
  void main() {
    point = (modelMatrix * vec4(position, 1.0)).xyz;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
  }
`;

const FRAGMENT_GLSL = /* glsl */ `
  uniform vec3 tint;
  varying vec3 point;
  void main() { gl_FragColor = vec4(mix(vec3(1.0), tint, clearness(point)), 1.0); }
`;

// Darkens the ground that it lies on, whatever the light, but not the fog before it.
function stain(colour: string, sunlight: Sunlight): ShaderMaterial {
  const tint = { value: new Color(colour).convertLinearToSRGB() };
  return Object.assign(sunlight.material(VERTEX_GLSL, FRAGMENT_GLSL, { tint }), {
    blending: MultiplyBlending,
    premultipliedAlpha: true,
    transparent: true,
    depthWrite: false,
    polygonOffset: true,
    polygonOffsetFactor: -2,
    polygonOffsetUnits: -2,
    side: DoubleSide,
    forceSinglePass: true,
  });
}

// A tint on each of the scenario's patches of another soil.
export class SoilPatches {
  readonly root = new Group();
  private readonly meshes: Mesh[];

  constructor(
    patches: PatchDescription[],
    private readonly ground: Ground,
    sunlight: Sunlight,
  ) {
    const soils = [...new Set(patches.map(({ soil }) => soil))];
    this.meshes = patches.map(({ soil, x_m: [west, east], y_m: [south, north] }) => {
      const plane = new PlaneGeometry(east - west, north - south, PATCH_QUADS, PATCH_QUADS);
      const mesh = new Mesh(plane, stain(PATCH_TINTS[soils.indexOf(soil) % PATCH_TINTS.length], sunlight));
      mesh.frustumCulled = false;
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
