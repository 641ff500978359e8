import { clamp, pastDeadZone } from "../common/numbers";
import type { Helm } from "../controls/helm";
import type { Link } from "../link/link";
import { followHandles, give, type HandleStatus } from "./messages";
import type { Talk } from "./voice";

const POLL_MS = 30;
const RUMBLE_MS = 100;
const RUMBLE = 0.6;
const [STICK_DEAD_ZONE, TRIGGER_DEAD_ZONE] = [0.15, 0.05];
// The standard mapping's buttons. The engine gives a gamepad at its own computer the same.
const [BRAKE, STOP, LEVELLING, AUTOPILOT, TALK, FULL_SPEED, REVERSE, THROTTLE] = [0, 1, 2, 3, 4, 5, 6, 7];
const STEERING = 10;
const COMMANDS = new Map([
  [STOP, "emergency_stop"],
  [AUTOPILOT, "autopilot_on"],
  [8, "power_on"],
  [9, "start_rover"],
  [12, "speed_up"],
  [13, "slow_down"],
  [14, "lidar_off"],
  [15, "lidar_on"],
]);

// Chromium says "… Vendor: 045e Product: 028e)", and Firefox "45e-28e-…".
function usbIdOf({ id }: Gamepad): string | undefined {
  const found = /Vendor: (\w{4}) Product: (\w{4})/.exec(id) ?? /^([\da-f]{1,4})-([\da-f]{1,4})-/.exec(id);
  return found?.slice(1).map((half) => half.padStart(4, "0")).join(":");
}

// The gamepads that the browser sees, for as long as this window has the focus. Others than the standard kind need
// calibrating, so they belong at the engine's computer.
export class Gamepads {
  private status?: HandleStatus;
  private polling?: number;
  private readonly pressed = new Map<number, boolean[]>();
  // Only a pad that has been seen at rest may drive.
  private readonly ready = new Set<number>();
  private driver?: number;

  constructor(
    private readonly helm: Helm,
    private readonly link: Link,
    private readonly talk: Talk,
  ) {
    followHandles(link, (status) => (this.status = status));
    const start = (): void => void (this.polling ??= setInterval(() => this.poll(), POLL_MS));
    addEventListener("gamepadconnected", start);
    if (this.pads().length > 0) start();
  }

  // One that the engine reads itself would give each command twice.
  private pads(): Gamepad[] {
    const atHost = ["127.0.0.1", "localhost", "[::1]"].includes(location.hostname);
    const engines = atHost ? (this.status?.devices.map(({ usb_id }) => usb_id) ?? []) : [];
    const pads = "getGamepads" in navigator ? navigator.getGamepads() : [];
    return pads.filter(
      (pad): pad is Gamepad => pad?.mapping === "standard" && pad.connected && !engines.includes(usbIdOf(pad) ?? ""),
    );
  }

  private poll(): void {
    const pads = document.hasFocus() ? this.pads() : [];
    for (const [index, buttons] of this.pressed) {
      if (pads.some((pad) => pad.index === index)) continue;
      if (buttons[TALK]) this.talk(false);
      this.pressed.delete(index);
      this.letGo(index);
    }
    for (const pad of pads) {
      this.press(pad);
      this.steer(pad);
    }
  }

  private press({ index, buttons }: Gamepad): void {
    const now = buttons.map(({ pressed }) => pressed);
    // The press that made the browser show the pad is no command, unless it is the stop.
    const before = this.pressed.get(index) ?? now.map((down, number) => down && number !== STOP);
    this.pressed.set(index, now);
    if (now[TALK] !== before[TALK]) this.talk(now[TALK]);
    for (const [number, down] of now.entries()) {
      if (!down || before[number]) continue;
      // A stick that is still held would take over again at once.
      if (number === STOP || number === AUTOPILOT) this.letGo(index);
      if (number === LEVELLING) this.helm.toggle("levelling");
      if (number === STEERING) this.helm.changeSteering();
      const name = COMMANDS.get(number);
      if (name) give(this.link, name);
    }
  }

  private steer(pad: Gamepad): void {
    const trigger = (number: number): number => pastDeadZone(TRIGGER_DEAD_ZONE, pad.buttons.at(number)?.value);
    const held = (number: number): boolean => pad.buttons.at(number)?.pressed ?? false;
    const open = trigger(THROTTLE) - trigger(REVERSE) - pastDeadZone(STICK_DEAD_ZONE, pad.axes[1]);
    const steer = -pastDeadZone(STICK_DEAD_ZONE, pad.axes[0]);
    if (open === 0 && steer === 0 && !held(BRAKE)) {
      this.letGo(pad.index);
      this.ready.add(pad.index);
    } else if (this.ready.has(pad.index) && (this.driver ??= pad.index) === pad.index) {
      const throttle = held(BRAKE) ? 0 : clamp(open, -1, 1);
      this.helm.hold({ throttle, steer, fullSpeed: held(FULL_SPEED) });
      this.rumble(pad);
    }
  }

  private letGo(index: number): void {
    this.ready.delete(index);
    if (this.driver !== index) return;
    this.driver = undefined;
    this.helm.letGo();
  }

  // On the side of the hazard.
  private rumble(pad: Gamepad): void {
    if (!this.status || this.status.law === "off" || this.link.seat.index !== 0) return;
    const [farRight, right, ahead, left, farLeft] = this.status.threat;
    const strongMagnitude = RUMBLE * Math.max(left, farLeft / 2, ahead / 2);
    const weakMagnitude = RUMBLE * Math.max(right, farRight / 2, ahead / 2);
    if (strongMagnitude + weakMagnitude === 0) return;
    // Not every browser or pad has one.
    const actuator = pad.vibrationActuator as GamepadHapticActuator | null | undefined;
    actuator?.playEffect("dual-rumble", { duration: RUMBLE_MS, strongMagnitude, weakMagnitude }).catch(() => undefined);
  }
}
