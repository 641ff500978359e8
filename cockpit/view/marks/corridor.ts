import { BufferGeometry, Mesh, Vector2 } from "three";

import type { Corridor } from "../../link/messages";
import type { Ground } from "../ground/ground";
import { lay, ribbonMaterial, type Step, STEP_M, walk } from "./ribbon";

const BAND_GLSL = /* glsl */ `
  varying vec2 along;
  void main() {
    float off = abs(along.y);
    gl_FragColor = vec4(0.5, 0.88, 0.63, (0.14 + 0.3 * smoothstep(0.8, 0.97, off)) * smoothstep(1.0, 0.97, off));
  }`;

// The area within which a study asks its drivers to keep.
export class CorridorBand {
  readonly root = new Mesh(new BufferGeometry(), ribbonMaterial(BAND_GLSL));
  private readonly steps: Step[];

  constructor(
    private readonly corridor: Corridor | undefined,
    private readonly ground: Ground,
  ) {
    this.steps = [...walk(corridor?.points_m.map((point) => new Vector2(...point)) ?? [])];
    this.root.visible = corridor !== undefined;
    // Across a wide band, each small kink of its middle would fold the edge over.
    const reach = Math.ceil((corridor?.width_m ?? 0) / STEP_M);
    this.steps.forEach((step, i, all) => {
      const [behind, ahead] = [Math.max(i - reach, 0), Math.min(i + reach, all.length - 1)];
      step.tangent = all[ahead].point.clone().sub(all[behind].point).normalize();
    });
  }

  drape(): void {
    if (this.corridor) lay(this.root, this.steps, this.corridor.width_m, 12, this.ground);
  }
}
