import { clamp, pastDeadZone } from "../common/numbers";
import type { Helm } from "./helm";

const DEAD_ZONE = 0.15;

// A thumb's joystick. It springs back, and the rover brakes, once the finger lifts.
export function listenToStick(pad: HTMLElement, helm: Helm): void {
  let finger: number | undefined;
  const showKnob = (right: number, down: number): void => {
    pad.style.setProperty("--right", String(right));
    pad.style.setProperty("--down", String(down));
  };

  function move({ pointerId, clientX, clientY }: PointerEvent): void {
    if (pointerId !== finger) return;
    const { left, top, width, height } = pad.getBoundingClientRect();
    // Full travel is reached before the edge.
    const travel = (share: number): number => clamp(2.6 * (share - 0.5), -1, 1);
    const [right, down] = [travel((clientX - left) / width), travel((clientY - top) / height)];
    showKnob(right, down);
    helm.hold({ throttle: pastDeadZone(DEAD_ZONE, -down), steer: pastDeadZone(DEAD_ZONE, -right), fullSpeed: false });
  }

  function release(): void {
    if (finger === undefined) return;
    finger = undefined;
    showKnob(0, 0);
    helm.letGo();
  }

  pad.addEventListener("pointerdown", (event) => {
    if (finger !== undefined || event.button !== 0) return;
    finger = event.pointerId;
    pad.setPointerCapture(finger);
    move(event);
  });
  pad.addEventListener("pointermove", move);
  pad.addEventListener("lostpointercapture", ({ pointerId }) => {
    if (pointerId === finger) release();
  });
  pad.addEventListener("contextmenu", (event) => {
    event.preventDefault();
    event.stopPropagation();
  });
  for (const event of ["blur", "pagehide"]) addEventListener(event, release);
}
