import { BufferAttribute, BufferGeometry, CanvasTexture, Points, ShaderMaterial, Vector3 } from "three";

import type { Link } from "../../link/link";
import { drawMark, isCurrent, markOf, MARKS, SAFE, STEEP } from "../../map/hazards";
import type { HazardMap } from "../../map/messages";
import type { Ground } from "../ground/ground";
import type { Sunlight } from "../light/sunlight";

const REACH_M = 20;
const SPACING_M = 1;
const MAX_MARKS = (2 * (REACH_M / SPACING_M) + 3) ** 2;
const GLYPH_PX = 64;

const VERTEX_GLSL = /* glsl */ `
  uniform float focal_px;
  attribute float mark;
  varying float glyph, opacity;

  void main() {
    glyph = mark;
    vec3 seen = (modelViewMatrix * vec4(position, 1.0)).xyz;
    gl_Position = projectionMatrix * vec4(0.93 * seen, 1.0);
    gl_PointSize = focal_px * clamp(0.26 / gl_Position.w, 0.017, 0.036);
    opacity = mark == ${SAFE}.0 ? 0.6 * smoothstep(16.0, 8.0, length(seen)) : 0.9;
  }
`;

const FRAGMENT_GLSL = /* glsl */ `
  uniform sampler2D glyphs;
  varying float glyph, opacity;

  void main() {
    gl_FragColor = texture(glyphs, vec2((glyph + gl_PointCoord.x) / ${MARKS.length}.0, 1.0 - gl_PointCoord.y));
    gl_FragColor.a *= opacity;
  }
`;

function glyphTexture(): CanvasTexture<OffscreenCanvas> {
  const canvas = new OffscreenCanvas(MARKS.length * GLYPH_PX, GLYPH_PX);
  const pen = canvas.getContext("2d", { willReadFrequently: true }) as OffscreenCanvasRenderingContext2D;
  pen.scale(GLYPH_PX / 12, GLYPH_PX / 12);
  MARKS.forEach((mark, i) => drawMark(pen, mark, 12 * i + 6, 6, 4.5));
  return new CanvasTexture(canvas);
}

type SlopeMark = [x_m: number, y_m: number, mark: number];

// The worst of the sensed cells in each square metre.
function sensedMarks(map: HazardMap): SlopeMark[] {
  const worst = new Map<string, SlopeMark>();
  for (let cell = 0; cell < map.columns * map.rows; ++cell) {
    const mark = markOf(map, cell);
    if (mark === undefined) continue;
    const x_m = map.origin_m[0] + map.cell_m * (cell % map.columns);
    const y_m = map.origin_m[1] + map.cell_m * Math.floor(cell / map.columns);
    const key = `${Math.floor(x_m / SPACING_M)} ${Math.floor(y_m / SPACING_M)}`;
    const other = worst.get(key);
    if (!other || Math.abs(mark - SAFE) > Math.abs(other[2] - SAFE)) worst.set(key, [x_m, y_m, mark]);
  }
  return [...worst.values()];
}

// Where the true ground is over 25 degrees across a metre, as rising or falling away from `from_m`.
export function steepMarks(ground: Pick<Ground, "height_m">, from_m: Vector3): SlopeMark[] {
  const marks: SlopeMark[] = [];
  const [west_m, south_m] = [from_m.x, from_m.y].map((at_m) => SPACING_M * Math.round((at_m - REACH_M) / SPACING_M));
  for (let y_m = south_m; y_m <= south_m + 2 * REACH_M; y_m += SPACING_M) {
    for (let x_m = west_m; x_m <= west_m + 2 * REACH_M; x_m += SPACING_M) {
      const east = ground.height_m(x_m + 0.5, y_m) - ground.height_m(x_m - 0.5, y_m);
      const north = ground.height_m(x_m, y_m + 0.5) - ground.height_m(x_m, y_m - 0.5);
      const rising = east * (x_m - from_m.x) + north * (y_m - from_m.y) > 0;
      if (Math.hypot(east, north) > STEEP) marks.push([x_m, y_m, rising ? MARKS.length - 1 : 0]);
    }
  }
  return marks;
}

// Xie's marks on the ground round the rover: all five while a sensor sees, and otherwise the two that bar the way.
export class SlopeMarks {
  readonly root: Points;
  private readonly places = new BufferAttribute(new Float32Array(3 * MAX_MARKS), 3);
  private readonly marks = new BufferAttribute(new Float32Array(MAX_MARKS), 1);
  private sensed?: { map: HazardMap; time_s: number };
  private shown?: HazardMap;
  private stale = true;

  constructor(
    link: Link,
    private readonly ground: Ground,
    { focal_px }: Sunlight,
  ) {
    const uniforms = { focal_px, glyphs: { value: glyphTexture() } };
    this.root = new Points(
      new BufferGeometry().setAttribute("position", this.places).setAttribute("mark", this.marks),
      new ShaderMaterial({ uniforms, vertexShader: VERTEX_GLSL, fragmentShader: FRAGMENT_GLSL, transparent: true }),
    );
    Object.assign(this.root.material, { depthWrite: false });
    Object.assign(this.root, { frustumCulled: false, renderOrder: 3 });
    link.subscribe("/hadley/hazards", (map, time_s) => (this.sensed = { map, time_s }));
  }

  drape(): void {
    this.stale = true;
  }

  follow(focus_m: Vector3, time_s: number): void {
    const map = this.sensed && isCurrent(this.sensed.time_s, time_s) ? this.sensed.map : undefined;
    if (!this.stale && map === this.shown && focus_m.distanceTo(this.root.position) < SPACING_M) return;
    [this.stale, this.shown] = [false, map];
    this.root.position.copy(focus_m);
    const near = ([x_m, y_m]: SlopeMark): boolean => Math.hypot(x_m - focus_m.x, y_m - focus_m.y) < REACH_M;
    const marks = (map ? sensedMarks(map) : steepMarks(this.ground, focus_m)).filter(near);
    marks.forEach(([x_m, y_m, mark], i) => {
      const place_m = new Vector3(x_m, y_m, this.ground.height_m(x_m, y_m) + 0.1).sub(focus_m);
      this.places.setXYZ(i, place_m.x, place_m.y, place_m.z);
      this.marks.setX(i, mark);
    });
    this.places.needsUpdate = this.marks.needsUpdate = true;
    this.root.geometry.setDrawRange(0, marks.length);
  }
}
