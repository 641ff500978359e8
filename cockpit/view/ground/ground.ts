import { Group, Vector3 } from "three";

import { clamp } from "../../common/numbers";
import type { Link } from "../../link/link";
import type { Quadruple } from "../../link/messages";
import type { Sunlight } from "../light/sunlight";
import type { Quality } from "../quality";
import { Level } from "./level";
import { type Relief, reliefOf } from "./relief";
import { Ruts } from "./ruts";
import { Sheet, type Square } from "./sheet";

// A level moves in steps of this many cells, once the rover is three quarters of a step from its centre.
const STEP_CELLS = 32;
const MIN_REACH_M = 2000;
const MAX_REACH_M = 32_000;

function squareAround(focus_m: Vector3, { cell_m, tiling: { cells }, relief }: Level): Square {
  const place = (at_m: number, first = Infinity): number => {
    const wanted = at_m / cell_m - cells / 2;
    return Math.abs(wanted - first) < 0.75 * STEP_CELLS ? first : STEP_CELLS * Math.round(wanted / STEP_CELLS);
  };
  const old = relief?.sheet.square;
  return { cell_m, side: cells + 1, column: place(focus_m.x, old?.column), row: place(focus_m.y, old?.row) };
}

// The terrain as nested squares around the rover, each with twice the spacing of the one inside it.
export class Ground {
  readonly root = new Group();
  // Where the rover was when the ground last moved.
  readonly centre_m = new Vector3();
  readonly ruts: Ruts;
  private readonly levels: Level[] = []; // coarsest first
  private finestFirst: Relief[] = [];

  constructor(
    private readonly link: Link,
    private readonly bounds_m: Quadruple,
    quality: Quality,
    sunlight: Sunlight,
  ) {
    this.ruts = new Ruts(quality);
    const across_m = Math.max(bounds_m[2] - bounds_m[0], bounds_m[3] - bounds_m[1]);
    const reach_m = clamp(across_m, MIN_REACH_M, MAX_REACH_M);
    const doublings = Math.ceil(Math.log2((2 * reach_m) / (quality.coarser.cells * quality.finestCell_m)));
    for (let i = doublings; i >= 0; --i) {
      const tiling = i === 0 ? quality.finest : quality.coarser;
      const ruts = i < quality.ruttedLevels ? this.ruts : undefined;
      this.levels.push(new Level(quality.finestCell_m * 2 ** i, tiling, quality, sunlight, this.levels.at(-1), ruts));
    }
    this.root.add(...this.levels.map(({ root }) => root));
  }

  get ready(): boolean {
    return this.finestFirst.length > 0;
  }

  height_m(x_m: number, y_m: number): number {
    const { sheet, tiling } = this.reliefAt(x_m, y_m);
    return sheet.sample(sheet.heights_m, x_m, y_m, tiling.stride);
  }

  // The height up to which something that stands here is in the terrain's shadow.
  shadowTop_m(x_m: number, y_m: number): number {
    const { sheet, shadowTops_m } = this.reliefAt(x_m, y_m);
    const ground_m = sheet.sample(sheet.heights_m, x_m, y_m);
    const depth_m = sheet.sample(shadowTops_m, x_m, y_m) - ground_m;
    // On sunlit ground it falls away quickly, to spare what stands lower on a slope.
    return ground_m + (depth_m > 0 ? depth_m : 50 * depth_m);
  }

  // Moves the levels that the focus has left behind, all at one moment, so that they always fit. Says if any moved.
  // With `relight`, the shadows of all are cast anew.
  async follow(focus_m: Vector3, relight = false): Promise<boolean> {
    const sheets = await Promise.all(
      this.levels.map(async (level) => {
        const [square, old] = [squareAround(focus_m, level), level.relief?.sheet];
        const stays = old?.square.column === square.column && old.square.row === square.row;
        return stays ? old : Sheet.fetch(this.link, square, old);
      }),
    );
    const reliefs: Relief[] = [];
    for (const [i, { relief, tiling }] of this.levels.entries()) {
      const stays = relief?.sheet === sheets[i] && !relight;
      reliefs.push(stays ? relief : await reliefOf(sheets[i], tiling, this.bounds_m, reliefs.at(-1)));
    }
    const moved = this.levels.map(({ relief }, i) => relief !== reliefs[i]);
    if (!moved.includes(true)) return false;

    this.levels.forEach((level, i) => {
      const finer = sheets.at(i + 1)?.square;
      if (moved[i]) level.show(reliefs[i], i > 0 ? reliefs[i - 1] : undefined);
      if (!this.ready || (finer && (moved[i] || moved[i + 1]))) level.cutHole(finer);
    });
    this.finestFirst = reliefs.reverse();
    this.centre_m.copy(focus_m);
    return true;
  }

  private reliefAt(x_m: number, y_m: number): Relief {
    return this.finestFirst.find(({ sheet }) => sheet.holds(x_m, y_m)) ?? this.finestFirst[this.levels.length - 1];
  }
}
