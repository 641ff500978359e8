import {
  BufferAttribute,
  BufferGeometry,
  CustomBlending,
  DoubleSide,
  DstColorFactor,
  Mesh,
  SrcColorFactor,
  type Vector3,
} from "three";

import type { Sunlight } from "../light/sunlight";
import type { Tread } from "../vehicle/rover";
import type { Ground } from "./ground";

const MAX_QUADS = 6000;
const MAX_STRIDE_M = 0.25;
// Further than this between two frames, the rover has been moved or the picture has stalled.
const MAX_JUMP_M = 6;
const CHEVRONS = 30;
const SKID_SLIP = 0.08;
const CORNERS = [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]];

// A print is a count of chevrons along the track, a place across it from -1 to 1, their crispness, and a darkness.
const VERTEX_GLSL = /* glsl */ `
  attribute vec4 print;
  varying vec4 at;
  varying vec3 point;

  void main() {
    at = print;
    point = (modelMatrix * vec4(position, 1.0)).xyz;
    // Brought towards the eye along its own line of sight, it clears the ground without seeming to float.
    gl_Position = projectionMatrix * vec4(0.992 * (modelViewMatrix * vec4(position, 1.0)).xyz, 1.0);
  }
`;

// It multiplies what is there, and a half changes nothing.
const FRAGMENT_GLSL = /* glsl */ `
  varying vec4 at;
  varying vec3 point;

  void main() {
    float crumbs = texture(regolith, 0.75 * point.xy).a - 0.5;
    float phase = at.x + 0.9 * abs(at.y) + 0.7 * crumbs;
    float ridges = sin(6.2832 * phase) * smoothstep(0.6, 0.15, fwidth(phase)) * clamp(0.8 + 2.5 * crumbs, 0.0, 1.0);
    float inside = smoothstep(1.0, 0.7, abs(at.y) + 0.5 * crumbs) * clearness(point);
    gl_FragColor = vec4(vec3(0.5 + 0.5 * inside * (at.z * (0.45 - 0.3 * toSun.z) * ridges - at.w)), 1.0);
  }
`;

interface End {
  edges_m: Vector3[];
  chevrons: number;
}

// The pattern that treads leave in the ruts, and that skidding tyres leave on a road. It is only shading, and only of
// what the page has seen.
export class Prints {
  readonly root: Mesh;
  private readonly corners = new BufferAttribute(new Float32Array(18 * MAX_QUADS), 3);
  private readonly prints = new BufferAttribute(new Float32Array(24 * MAX_QUADS), 4);
  private readonly times_s = new Float64Array(MAX_QUADS);
  private ends: (End | undefined)[] = [];
  private quads = 0;
  private last_s = 0;

  constructor(
    private readonly ground: Ground,
    sunlight: Sunlight,
    private readonly paved: boolean,
  ) {
    const material = Object.assign(sunlight.material(VERTEX_GLSL, FRAGMENT_GLSL), {
      blending: CustomBlending,
      blendSrc: DstColorFactor,
      blendDst: SrcColorFactor,
      transparent: true,
      depthWrite: false,
      side: DoubleSide,
      forceSinglePass: true,
    });
    const geometry = new BufferGeometry().setAttribute("position", this.corners).setAttribute("print", this.prints);
    this.root = Object.assign(new Mesh(geometry, material), { frustumCulled: false });
    geometry.setDrawRange(0, 0);
  }

  follow(treads: Tread[], time_s: number): void {
    if (time_s < this.last_s) this.rewind(time_s);
    this.last_s = time_s;
    treads.forEach(({ hub_m, left, width_m, radius_m, sinkage_m, slip, loaded, rim_m_s }, i) => {
      const edges_m = [0.5, -0.5].map((side) => hub_m.clone().addScaledVector(left, side * width_m));
      const last = this.ends.at(i);
      const travel_m = last ? last.edges_m[0].distanceTo(edges_m[0]) : Infinity;
      if (travel_m < Math.min(width_m / 2, MAX_STRIDE_M)) return;
      const end = (this.ends[i] = { edges_m, chevrons: 0 });
      if (!last || travel_m > MAX_JUMP_M) return;
      last.chevrons %= 1;
      end.chevrons = last.chevrons + (Math.sign(rim_m_s) * CHEVRONS * travel_m) / (2 * Math.PI * radius_m);
      const pieces = Math.ceil(travel_m / (this.paved ? MAX_JUMP_M : MAX_STRIDE_M));
      const skid = Math.min(Math.abs(slip) / SKID_SLIP - 1, 1);
      if (sinkage_m > 0) this.lay(last, end, pieces, Math.max(1 - 1.3 * Math.abs(slip), 0), 0.04);
      else if (this.paved && loaded && skid > 0) this.lay(last, end, pieces, 0, 0.2 + 0.3 * skid);
    });
  }

  private rewind(time_s: number): void {
    this.ends = [];
    for (const [quad, laid_s] of this.times_s.entries()) {
      if (laid_s > time_s) this.corners.array.fill(0, 18 * quad, 18 * (quad + 1));
    }
    this.corners.addUpdateRange(0, 18 * MAX_QUADS);
    this.corners.needsUpdate = true;
  }

  private lay(from: End, to: End, pieces: number, crispness: number, darkness: number): void {
    if (this.quads === 0) this.root.position.copy(from.edges_m[0]);
    for (let piece = 0; piece < pieces; ++piece) {
      const quad = this.quads++ % MAX_QUADS;
      this.times_s[quad] = this.last_s;
      CORNERS.forEach(([side, end], i) => {
        const share = (piece + end) / pieces;
        const corner_m = from.edges_m[side].clone().lerp(to.edges_m[side], share);
        corner_m.setZ(this.ground.height_m(corner_m.x, corner_m.y)).sub(this.root.position);
        this.corners.setXYZ(6 * quad + i, corner_m.x, corner_m.y, corner_m.z);
        const chevrons = from.chevrons + share * (to.chevrons - from.chevrons);
        this.prints.setXYZW(6 * quad + i, chevrons, 1 - 2 * side, crispness, darkness);
      });
      this.corners.addUpdateRange(18 * quad, 18);
      this.prints.addUpdateRange(24 * quad, 24);
    }
    this.corners.needsUpdate = this.prints.needsUpdate = true;
    this.root.geometry.setDrawRange(0, 6 * Math.min(this.quads, MAX_QUADS));
  }
}
