// A strip that is laid on the ground along a path.
import {
  BufferGeometry,
  DoubleSide,
  Float32BufferAttribute,
  type IUniform,
  type Mesh,
  ShaderMaterial,
  type Vector2,
} from "three";

import type { Ground } from "../ground/ground";

export const STEP_M = 0.4;
const DRAWN_RANGE_M = 400;

// Brought towards the eye along its own line of sight, a ribbon clears the ground without seeming to float.
export function ribbonMaterial(fragmentShader: string, uniforms: Record<string, IUniform> = {}): ShaderMaterial {
  const vertexShader = /* glsl */ `
    varying vec2 along;
    void main() {
      along = uv;
      gl_Position = projectionMatrix * vec4(0.97 * (modelViewMatrix * vec4(position, 1.0)).xyz, 1.0);
    }`;
  const looks = { transparent: true, depthWrite: false, side: DoubleSide, forceSinglePass: true };
  return new ShaderMaterial({ ...looks, uniforms, vertexShader, fragmentShader });
}

// Gives the mesh a ribbon along the steps, `strips` quads wide. Its uv is the way along in metres, and -1 to 1 across.
export function lay(mesh: Mesh, steps: Step[], width_m: number, strips: number, ground: Ground): void {
  const { centre_m } = ground;
  const [positions, uvs, corners]: number[][] = [[], [], []];
  let joined = false;
  for (const { point, tangent, along_m } of steps) {
    const near = point.distanceTo(centre_m) < DRAWN_RANGE_M;
    for (let strip = 0; near && strip <= strips; ++strip) {
      const [corner, side] = [positions.length / 3, 1 - (2 * strip) / strips];
      const behind = corner - strips - 1;
      if (joined && strip > 0) corners.push(behind - 1, behind, corner - 1, corner - 1, behind, corner);
      const [x_m, y_m] = [point.x - (side * width_m * tangent.y) / 2, point.y + (side * width_m * tangent.x) / 2];
      positions.push(x_m - centre_m.x, y_m - centre_m.y, ground.height_m(x_m, y_m) - centre_m.z);
      uvs.push(along_m, side);
    }
    joined = near;
  }
  mesh.position.copy(centre_m);
  mesh.geometry.dispose();
  mesh.geometry = new BufferGeometry()
    .setIndex(corners)
    .setAttribute("position", new Float32BufferAttribute(positions, 3))
    .setAttribute("uv", new Float32BufferAttribute(uvs, 2));
}

export interface Step {
  point: Vector2;
  tangent: Vector2;
  along_m: number;
}

export function* walk(path: Vector2[]): Generator<Step> {
  let [start_m, along_m] = [0, 0];
  for (let i = 1; i < path.length; ++i) {
    const length_m = path[i].distanceTo(path[i - 1]);
    const tangent = path[i].clone().sub(path[i - 1]).normalize();
    for (; along_m < start_m + length_m; along_m += STEP_M) {
      yield { point: path[i - 1].clone().addScaledVector(tangent, along_m - start_m), tangent, along_m };
    }
    start_m += length_m;
  }
}
