import {
  BufferGeometry,
  DoubleSide,
  Float32BufferAttribute,
  Group,
  type IUniform,
  MathUtils,
  Mesh,
  PlaneGeometry,
  ShaderMaterial,
  Vector2,
  type Vector3,
} from "three";

import type { Link } from "../link/link";
import type { Ground } from "./ground/ground";
import type { Corridor } from "./messages";

const DRAWN_RANGE_M = 400;
const STEP_M = 0.4;
const GOAL_RADIUS_M = 1;

// Brought towards the eye along its own line of sight, a ribbon clears the ground without seeming to float.
function ribbonMaterial(fragmentShader: string, uniforms: Record<string, IUniform> = {}): ShaderMaterial {
  const vertexShader = /* glsl */ `
    varying vec2 along;
    void main() {
      along = uv;
      gl_Position = projectionMatrix * vec4(0.97 * (modelViewMatrix * vec4(position, 1.0)).xyz, 1.0);
    }`;
  const looks = { transparent: true, depthWrite: false, side: DoubleSide, forceSinglePass: true };
  return new ShaderMaterial({ ...looks, uniforms, vertexShader, fragmentShader });
}

// Chevrons that point along the way, and merge into a line with distance. Those already passed are left out.
const CHEVRONS_GLSL = /* glsl */ `
  uniform float passed_m, size_m;
  varying vec2 along;
  void main() {
    float phase = along.x / size_m + 0.16 * abs(along.y), blur = fwidth(phase);
    float chevron = smoothstep(0.06 + blur, 0.06 - blur, abs(fract(phase) - 0.5));
    float ahead = smoothstep(size_m, 3.0 * size_m, along.x - passed_m);
    gl_FragColor = vec4(0.36, 0.85, 0.95, 0.75 * ahead * mix(chevron, 0.45, smoothstep(0.1, 0.5, blur)));
  }`;

const BAND_GLSL = /* glsl */ `
  varying vec2 along;
  void main() {
    float off = abs(along.y);
    gl_FragColor = vec4(0.5, 0.88, 0.63, (0.14 + 0.3 * smoothstep(0.8, 0.97, off)) * smoothstep(1.0, 0.97, off));
  }`;

// A shaft of light that faces the eye, and keeps its width on the screen.
const BEACON = new ShaderMaterial({
  transparent: true,
  depthWrite: false,
  vertexShader: /* glsl */ `
    varying vec2 along;
    void main() {
      along = position.xy;
      float range_m = length(modelViewMatrix[3].xyz);
      vec4 seen = modelViewMatrix * vec4(0.0, 0.0, (0.5 + position.y) * (4.0 + 0.13 * range_m), 1.0);
      seen.x += position.x * (0.1 + 0.008 * range_m);
      gl_Position = projectionMatrix * seen;
    }`,
  fragmentShader: /* glsl */ `
    varying vec2 along;
    void main() {
      gl_FragColor = vec4(0.36, 0.85, 0.95, smoothstep(0.5, 0.0, abs(along.x)) * (0.5 - along.y));
    }`,
});

// The autopilot's route and its goal, laid on the ground.
export class RouteMarks {
  readonly root = new Group();
  private readonly passed_m = { value: 0 };
  private readonly size_m: number;
  private readonly ribbon: Mesh;
  private readonly ring: Mesh;
  private readonly beacon = new Mesh(new PlaneGeometry(), BEACON);
  private steps: Step[] = [];
  private goal_m?: Vector2;

  constructor(
    link: Link,
    private readonly ground: Ground,
    roverLength_m: number,
  ) {
    this.size_m = MathUtils.clamp(roverLength_m / 3.5, 0.4, 1.5);
    const chevrons = (passed_m: IUniform): Mesh =>
      new Mesh(new BufferGeometry(), ribbonMaterial(CHEVRONS_GLSL, { passed_m, size_m: { value: this.size_m } }));
    [this.ribbon, this.ring] = [this.passed_m, { value: -100 }].map(chevrons);
    this.root.add(this.ribbon, this.ring, this.beacon).visible = false;
    this.beacon.frustumCulled = false;
    link.subscribe("/hadley/route", ({ x_m, y_m, goal_m }) => {
      this.steps = [...walk(Array.from(x_m, (x, i) => new Vector2(x, y_m[i])))];
      this.goal_m = x_m.length > 0 ? new Vector2(...goal_m) : undefined;
      this.drape();
    });
  }

  drape(): void {
    const { goal_m, ground } = this;
    this.root.visible = goal_m !== undefined && ground.ready;
    if (!goal_m || !this.root.visible) return;
    this.beacon.position.set(goal_m.x, goal_m.y, ground.height_m(goal_m.x, goal_m.y));
    const ring = Array.from({ length: 33 }, (_, i) =>
      new Vector2(goal_m.x + GOAL_RADIUS_M, goal_m.y).rotateAround(goal_m, (Math.PI * i) / 16),
    );
    lay(this.ribbon, this.steps, 0.36 * this.size_m, 1, ground);
    lay(this.ring, [...walk(ring)], 0.36 * this.size_m, 1, ground);
  }

  // Where the route comes by twice, the rover is taken to be on its first pass.
  follow(focus_m: Vector3): void {
    const range_m = ({ point }: Step): number => point.distanceTo(focus_m);
    const nearest_m = this.steps.reduce((least_m, step) => Math.min(least_m, range_m(step)), Infinity);
    const step = this.steps.find((candidate) => range_m(candidate) < nearest_m + STEP_M);
    this.passed_m.value = step ? step.along_m + step.tangent.dot(new Vector2().subVectors(focus_m, step.point)) : 0;
  }
}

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

// Gives the mesh a ribbon along the steps, `strips` quads wide. Its uv is the way along in metres, and -1 to 1 across.
function lay(mesh: Mesh, steps: Step[], width_m: number, strips: number, ground: Ground): void {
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

interface Step {
  point: Vector2;
  tangent: Vector2;
  along_m: number;
}

function* walk(path: Vector2[]): Generator<Step> {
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
