import type { Helm } from "./helm";

// Driving keys go by their place, so that WASD keeps its shape on every layout.
const AHEAD = ["ArrowUp", "KeyW"];
const BACK = ["ArrowDown", "KeyS"];
const LEFT = ["ArrowLeft", "KeyA"];
const RIGHT = ["ArrowRight", "KeyD"];
const BRAKE = ["Space"];
const DRIVING = new Set([...AHEAD, ...BACK, ...LEFT, ...RIGHT, ...BRAKE]);

export interface Switches {
  nextCamera: () => void;
  toggleHelp: () => void;
}

// A slider keeps its arrows, and a field for text every key. On a button Space still brakes, and Enter presses.
function isForControl({ target, code }: KeyboardEvent): boolean {
  if (target instanceof HTMLInputElement && target.type === "range") return code.startsWith("Arrow");
  return target instanceof Element && target.matches("input, select, textarea");
}

export function listenToKeyboard(helm: Helm, switches?: Switches): void {
  const held = new Set<string>();
  const down = (codes: string[]): number => Number(codes.some((code) => held.has(code)));

  function steer(fullSpeed: boolean): void {
    if (held.size === 0) return;
    const throttle = down(BRAKE) ? 0 : down(AHEAD) - down(BACK);
    helm.hold({ throttle, steer: down(LEFT) - down(RIGHT), fullSpeed });
  }

  // With no key down, the helm may be in the hands of a finger or a gamepad.
  function releaseAll(): void {
    if (held.size > 0) helm.letGo();
    held.clear();
  }

  // A key that is still down would take over again at once.
  function handOver(name: "autopilot_on" | "return_to_base"): void {
    releaseAll();
    helm.give({ name });
  }

  // The other keys go by their letter.
  const actions: Partial<Record<string, (shift: boolean) => void>> = {
    k: (shift) => helm.give({ name: shift || helm.halted ? "power_off" : "power_on" }),
    g: () => helm.give({ name: "start_rover" }),
    z: () => helm.give({ name: "stop_rover" }),
    ".": () => helm.give({ name: "speed_up" }),
    ",": () => helm.give({ name: "slow_down" }),
    p: () => handOver("autopilot_on"),
    b: () => handOver("return_to_base"),
    r: () => helm.give({ name: "recover" }),
    l: () => helm.toggle("levelling"),
    y: () => helm.toggle("lidar"),
    f: () => helm.toggle("headlights"),
    "-": () => helm.stepLevellingGain(-1),
    "+": () => helm.stepLevellingGain(1),
    "=": () => helm.stepLevellingGain(1),
    c: switches?.nextCamera,
    h: switches?.toggleHelp,
    "?": switches?.toggleHelp,
  };

  addEventListener("keydown", (event) => {
    // Shortcuts are the browser's, and may swallow the release of a held key.
    if (event.ctrlKey || event.metaKey || event.altKey) {
      releaseAll();
      return;
    }
    if (isForControl(event)) return;
    const driving = DRIVING.has(event.code);
    const action = driving ? undefined : actions[event.key.toLowerCase()];
    if (driving || action) event.preventDefault();
    if (event.repeat) return;
    if (driving) held.add(event.code);
    action?.(event.shiftKey);
    steer(event.shiftKey);
  });
  addEventListener("keyup", (event) => {
    // Some browsers press a button as Space comes up.
    if (held.has(event.code)) event.preventDefault();
    if (held.size === 1 && held.has(event.code)) releaseAll();
    held.delete(event.code);
    steer(event.shiftKey);
  });
  for (const event of ["blur", "pagehide", "contextmenu"]) addEventListener(event, releaseAll);
}
