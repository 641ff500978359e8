import { DataTexture, type IUniform, MathUtils, RepeatWrapping, Vector2, type Vector3 } from "three";

import type { RutChanges } from "../messages";
import type { Quality } from "../quality";
import { filtered } from "../regolith";

// The engine keeps ruts in squares of this many cells a side, with depths in this unit.
const SIDE = 16;
const UNIT_M = 1e-5;
const SLOTS = 64;
const TEXELS = SLOTS * SIDE;
const FAR_SCALE = 4;
const DEEPEST_M = 0.255;
// A shallower rut turns up less soil.
const PLAIN_M = 0.003;
const NO_RUT = [0, 128, 128, 0];
const MAX_PARTS_UPLOADED = 100;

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

type Squares = Map<number, Uint16Array>;
const keyOf = (column: number, row: number): number => (row + 2 ** 25) * 2 ** 26 + column + 2 ** 25;

// The ruts round the rover as a texture that wraps, with `scale` cells a side in each texel. It is painted in slots
// of SIDE texels. Red holds the depth, green and blue the slope, and alpha the share of ground that is rutted.
class RutWindow {
  readonly texels = new Uint8ClampedArray(4 * TEXELS * TEXELS);
  readonly texture: DataTexture;
  readonly uv = new Vector2();
  // What each slot holds, and which slots hold any rut.
  private readonly held = new Float64Array(SLOTS * SLOTS);
  private readonly rutted = new Uint8Array(SLOTS * SLOTS);
  private readonly depths_m = new Float32Array((SIDE + 2) ** 2);
  private readonly shares = new Float32Array((SIDE + 2) ** 2);
  private painted: number[] = [];
  private uploadsAll = true;

  constructor(
    readonly scale: number,
    quality: Quality,
  ) {
    for (let i = 0; i < this.texels.length; ++i) this.texels[i] = NO_RUT[i % 4];
    this.texture = filtered(new DataTexture(new Uint8Array(this.texels.buffer), TEXELS, TEXELS), quality);
    this.texture.wrapS = this.texture.wrapT = RepeatWrapping;
    // The processor would take longer over the mipmaps than over the picture.
    if (quality.name === "low") this.texture.minFilter = this.texture.magFilter;
    this.texture.generateMipmaps = quality.name === "high";
    this.texture.onUpdate = () => (this.uploadsAll = false);
  }

  forgetAll(): void {
    this.held.fill(0);
  }

  // A square shows in its own slot, and in the slopes at the edges of the next.
  forget(column: number, row: number): void {
    for (const y of [row - 1, row, row + 1]) {
      for (const x of [column - 1, column, column + 1]) {
        const [slotX, slotY] = [Math.floor(x / this.scale), Math.floor(y / this.scale)];
        if (this.held[slotOf(slotX, slotY)] === keyOf(slotX, slotY)) this.held[slotOf(slotX, slotY)] = 0;
      }
    }
  }

  follow({ x, y }: Vector3, squares: Squares, cell_m: number): void {
    const [u, v] = [x, y].map((at_m) => (at_m / cell_m + 0.5) / (this.scale * TEXELS));
    this.uv.set(MathUtils.euclideanModulo(u, 1), MathUtils.euclideanModulo(v, 1));
    const [west, south] = [u, v].map((share) => Math.round(SLOTS * (share - 0.5)));
    for (let row = south; row < south + SLOTS; ++row) {
      for (let column = west; column < west + SLOTS; ++column) {
        if (this.held[slotOf(column, row)] !== keyOf(column, row)) this.paint(column, row, squares, cell_m);
      }
    }
    this.upload();
  }

  private paint(column: number, row: number, squares: Squares, cell_m: number): void {
    const slot = slotOf(column, row);
    this.held[slot] = keyOf(column, row);
    const rutted = this.gather(column, row, squares);
    if (!rutted && !this.rutted[slot]) return;
    this.rutted[slot] = Number(rutted);
    this.painted.push(slot);
    const { depths_m, shares, texels } = this;
    const steepness = 127 / (2 * this.scale * cell_m);
    for (let y = 0; y < SIDE; ++y) {
      for (let x = 0, at = rowStartOf(slot, y); x < SIDE; ++x, at += 4) {
        const i = (y + 1) * (SIDE + 2) + x + 1;
        texels[at] = (255 * depths_m[i]) / DEEPEST_M;
        texels[at + 1] = 128 + steepness * (depths_m[i - 1] - depths_m[i + 1]);
        texels[at + 2] = 128 + steepness * (depths_m[i - SIDE - 2] - depths_m[i + SIDE + 2]);
        texels[at + 3] = 255 * shares[i];
      }
    }
  }

  // The means of a slot's texels, and of one more all round. Says if there may be any rut.
  private gather(column: number, row: number, squares: Squares): boolean {
    const { scale, depths_m, shares } = this;
    depths_m.fill(0);
    shares.fill(0);
    let found = false;
    for (let up = -1; up <= scale; ++up) {
      for (let right = -1; right <= scale; ++right) {
        const square = squares.get(keyOf(scale * column + right, scale * row + up));
        for (let cell = 0; square && cell < square.length; ++cell) {
          if (square[cell] === 0) continue;
          const x = Math.floor((SIDE * right + (cell % SIDE)) / scale) + 1;
          const y = Math.floor((SIDE * up + Math.floor(cell / SIDE)) / scale) + 1;
          if (Math.min(x, y) < 0 || Math.max(x, y) > SIDE + 1) continue;
          depths_m[y * (SIDE + 2) + x] += (UNIT_M * square[cell]) / scale ** 2;
          shares[y * (SIDE + 2) + x] += Math.min((UNIT_M * square[cell]) / PLAIN_M, 1) / scale ** 2;
          found = true;
        }
      }
    }
    return found;
  }

  private upload(): void {
    const { texture, painted } = this;
    if (painted.length === 0) return;
    this.uploadsAll ||= painted.length + texture.updateRanges.length / SIDE > MAX_PARTS_UPLOADED;
    if (this.uploadsAll) texture.clearUpdateRanges();
    for (const slot of this.uploadsAll ? [] : painted) {
      for (let y = 0; y < SIDE; ++y) texture.addUpdateRange(rowStartOf(slot, y), 4 * SIDE);
    }
    texture.needsUpdate = true;
    this.painted = [];
  }
}

function slotOf(column: number, row: number): number {
  return (row & (SLOTS - 1)) * SLOTS + (column & (SLOTS - 1));
}

function rowStartOf(slot: number, y: number): number {
  return 4 * ((Math.floor(slot / SLOTS) * SIDE + y) * TEXELS + (slot % SLOTS) * SIDE);
}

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
