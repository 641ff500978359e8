import { onPress } from "../common/input";
import type { Link } from "../link/link";
import type { JointState, Point, SceneDescription } from "../link/messages";
import type { Telemetry } from "../link/telemetry";
import { carMix, impactOf, type Moment, roverMix } from "./mix";
import { type Alert, Synth } from "./synth";

const MIX_MS = 80;
const IMPACT_GAP_S = 0.12;
const FRAME_GAP_S = 0.1;
const MUTED_KEY = "hadley-muted";

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / Math.max(values.length, 1);

// The sound of the first vehicle. Browsers allow none until a person has pressed something.
export class Sound {
  private context?: AudioContext;
  private synth?: Synth;
  private joints?: JointState;
  private force?: { linear_acceleration: Point; time_s: number };
  private struck_s = 0;
  private mixed_s = 0;
  private scraping = false;
  private on: boolean;

  constructor(
    private readonly link: Link,
    private readonly scene: SceneDescription,
    private readonly telemetry: Telemetry,
    private readonly button: HTMLElement,
    wanted: boolean,
  ) {
    // The choice outlasts a reload.
    this.on = (sessionStorage.getItem(MUTED_KEY) ?? String(!wanted)) === "false";
    this.showSwitch();
    onPress(button, () => this.toggle());
    for (const gesture of ["keydown", "pointerup"]) addEventListener(gesture, () => this.wake());
  }

  toggle(): void {
    this.on = !this.on;
    sessionStorage.setItem(MUTED_KEY, String(!this.on));
    this.showSwitch();
    if (this.on) this.wake();
    else void this.context?.suspend();
  }

  alert(kind: Alert): void {
    this.audible?.alert(kind);
  }

  private get audible(): Synth | undefined {
    return this.on && this.context?.state === "running" ? this.synth : undefined;
  }

  private showSwitch(): void {
    this.button.setAttribute("aria-pressed", String(this.on));
    this.button.textContent = this.on ? "Sound on" : "Sound off";
  }

  private wake(): void {
    if (!this.on || !navigator.userActivation.hasBeenActive) return;
    if (this.context) {
      void this.context.resume();
      return;
    }
    this.context = new AudioContext();
    this.synth = new Synth(this.context, this.scene.track !== undefined);
    this.link.subscribe("/joint_states", (joints) => (this.joints = joints));
    this.link.subscribe("/imu", ({ linear_acceleration }, time_s) => this.feel(linear_acceleration, time_s));
    setInterval(() => this.mix(), MIX_MS);
  }

  private feel(now: Point, time_s: number): void {
    const last = this.force;
    this.force = { linear_acceleration: now, time_s };
    const scraping = this.telemetry.vehicle?.chassis_contact ?? false;
    const grounded = scraping && !this.scraping;
    this.scraping = scraping;
    // A jump in time is no blow.
    if (!last || Math.abs(time_s - last.time_s) > FRAME_GAP_S) return;
    if (Math.abs(time_s - this.struck_s) < IMPACT_GAP_S) return;
    const { x, y, z } = last.linear_acceleration;
    const strength = impactOf(Math.hypot(now.x - x, now.y - y, now.z - z), this.scene.gravity_m_s2);
    if (strength === 0 && !grounded) return;
    this.struck_s = time_s;
    this.audible?.strike(Math.max(strength, grounded ? 0.6 : 0));
  }

  private mix(): void {
    const { joints, audible } = this;
    const { odometry, vehicle, time_s, console: switches } = this.telemetry;
    const { max_speed_m_s, links, wheels, tyres = [], handling } = this.scene.vehicles[0];
    if (!audible || !odometry || !vehicle || !joints || !handling || time_s === this.mixed_s) return;
    this.mixed_s = time_s;
    const rims_m_s = tyres.map(({ radius_m }, i) => {
      const joint = links.find(({ name }) => name === wheels[i])?.joint?.name ?? "";
      return radius_m * Math.abs(joints.velocity[joints.name.indexOf(joint)] || 0);
    });
    const moment: Moment = {
      speed_m_s: odometry.twist.twist.linear.x,
      topSpeed_m_s: max_speed_m_s,
      rim_m_s: mean(rims_m_s),
      effort: vehicle.power_w / (handling.power_w * wheels.length),
      slip: Math.max(...vehicle.wheel_slip.map(Math.abs)),
      grounded: mean(Array.from(vehicle.wheel_load_n, (load_n) => Number(load_n > 0))),
      cornering: Math.abs(this.force?.linear_acceleration.y ?? 0) / Math.max(this.scene.gravity_m_s2, 1),
      powered: switches?.power !== "off",
    };
    audible.play(this.scene.track ? carMix(moment) : roverMix(moment));
  }
}
