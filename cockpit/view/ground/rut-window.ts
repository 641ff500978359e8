import { DataTexture, MathUtils, RepeatWrapping, Vector2, type Vector3 } from "three";

import type { Quality } from "../quality";
import { filtered } from "./regolith";

// The engine keeps ruts in squares of this many cells a side, with depths in this unit.
export const SIDE = 16;
const UNIT_M = 1e-5;
const SLOTS = 64;
export const TEXELS = SLOTS * SIDE;
export const DEEPEST_M = 0.255;
// A shallower rut turns up less soil.
const PLAIN_M = 0.003;
const NO_RUT = [0, 128, 128, 0];
const MAX_PARTS_UPLOADED = 100;

export type Squares = Map<number, Uint16Array>;
export const keyOf = (column: number, row: number): number => (row + 2 ** 25) * 2 ** 26 + column + 2 ** 25;

// The ruts round the rover as a texture that wraps, with `scale` cells a side in each texel. It is painted in slots
// of SIDE texels. Red holds the depth, green and blue the slope, and alpha the share of ground that is rutted.
export class RutWindow {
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
