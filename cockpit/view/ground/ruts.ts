import { type IUniform, Vector2, type Vector3 } from "three";

import type { RutChanges } from "../messages";
import type { Quality } from "../quality";
import { DEEPEST_M, keyOf, RutWindow, SIDE, type Squares, TEXELS } from "./rut-window";

const FAR_SCALE = 4;

// The ground's mesh is too coarse for ruts, so the line of sight is followed down into them.
export const RUTS_GLSL = /* glsl */ `
  #define RUTS
  uniform sampler2D ruts0, ruts1;
  uniform vec2 rutCentre_m, rutUv0, rutUv1;
  uniform float rutCell_m;
  struct Rut { vec2 slope; float share, sun; };

  vec2 fromRutCentre(vec2 place) { return (place - rutCentre_m) / (${TEXELS}.0 * rutCell_m); }
  float within(vec2 off) { return smoothstep(0.48, 0.45, max(abs(off.x), abs(off.y))); }
  float rutDepth_m(vec2 place) { return ${DEEPEST_M} * textureLod(ruts0, rutUv0 + fromRutCentre(place), 0.0).r; }

  Rut rutSeen(vec2 place, vec3 toEye) {
    float near = within(fromRutCentre(place)), sun = 1.0;
    #ifdef HIGH_QUALITY
      float depth_m = near * rutDepth_m(place);
      vec2 seen = place;
      if (depth_m > 0.0) {
        vec2 down = -toEye.xy / max(toEye.z, 0.2), sunward = toSun.xy / max(toSun.z, 0.1);
        depth_m *= 0.5;
        for (int i = 0; i < 3; ++i) depth_m = mix(depth_m, near * rutDepth_m(place + down * depth_m), 0.4);
        seen += down * depth_m;
        depth_m = rutDepth_m(seen);
        float clear_m = rutDepth_m(seen + 0.6 * depth_m * sunward) - 0.55 * depth_m;
        sun -= near * smoothstep(0.002, 0.006, depth_m) * smoothstep(0.003, -0.003, clear_m);
      }
      vec2 off = fromRutCentre(place), far = off / ${FAR_SCALE}.0;
      vec4 rut = textureGrad(ruts0, rutUv0 + fromRutCentre(seen), dFdx(off), dFdy(off));
      rut = mix(texture(ruts1, rutUv1 + far), rut, near);
      float shown = within(far);
    #else
      vec4 rut = texture(ruts0, rutUv0 + fromRutCentre(place));
      float shown = near;
    #endif
    // A wall is a step, which the texture spreads over two cells.
    return Rut(shown * 1.6 * (255.0 * rut.gb - 128.0) / 127.0, shown * rut.a, sun);
  }
`;

// The engine's own ruts, as far as it has told of them.
export class Ruts {
  readonly uniforms: Record<string, IUniform>;
  private readonly cell_m = { value: 1 };
  private readonly centre_m = new Vector2();
  private readonly squares: Squares = new Map();
  // The square that is in each place of the engine's pool.
  private readonly pool = new Map<number, [number, number]>();
  private readonly windows: RutWindow[];

  constructor(quality: Quality) {
    this.windows = (quality.name === "high" ? [1, FAR_SCALE] : [1]).map((scale) => new RutWindow(scale, quality));
    this.uniforms = { rutCell_m: this.cell_m, rutCentre_m: { value: this.centre_m } };
    this.windows.forEach(({ texture, uv }, i) => {
      Object.assign(this.uniforms, { [`ruts${i}`]: { value: texture }, [`rutUv${i}`]: { value: uv } });
    });
  }

  take({ cell_m, afresh, slots, columns, rows, depths_10um }: RutChanges): void {
    if (cell_m > 0) this.cell_m.value = cell_m;
    if (afresh) {
      this.squares.clear();
      this.pool.clear();
      for (const window of this.windows) window.forgetAll();
    }
    // All go before any comes: a square that was dropped from one place may be back in another.
    for (const slot of slots) {
      const old = this.pool.get(slot);
      if (old && this.squares.delete(keyOf(...old))) for (const window of this.windows) window.forget(...old);
    }
    slots.forEach((slot, i) => {
      this.pool.set(slot, [columns[i], rows[i]]);
      this.squares.set(keyOf(columns[i], rows[i]), depths_10um.slice(i * SIDE ** 2, (i + 1) * SIDE ** 2));
      for (const window of this.windows) window.forget(columns[i], rows[i]);
    });
  }

  follow(focus_m: Vector3, origin_m: Vector3): void {
    this.centre_m.subVectors(focus_m, origin_m);
    for (const window of this.windows) window.follow(focus_m, this.squares, this.cell_m.value);
  }

  // What the GPU is given for a place near the rover.
  drawnDepth_m(x_m: number, y_m: number): number {
    const [x, y] = [x_m, y_m].map((at_m) => Math.round(at_m / this.cell_m.value) & (TEXELS - 1));
    return (DEEPEST_M * this.windows[0].texels[4 * (y * TEXELS + x)]) / 255;
  }
}
