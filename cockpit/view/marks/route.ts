import {
  BufferGeometry,
  Group,
  type IUniform,
  Mesh,
  PlaneGeometry,
  ShaderMaterial,
  Vector2,
  type Vector3,
} from "three";

import { clamp } from "../../common/numbers";
import type { Link } from "../../link/link";
import type { Ground } from "../ground/ground";
import { lay, ribbonMaterial, type Step, STEP_M, walk } from "./ribbon";

const GOAL_RADIUS_M = 1;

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
    this.size_m = clamp(roverLength_m / 3.5, 0.4, 1.5);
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
