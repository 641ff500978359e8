// The picture is drawn by a worker with a link of its own, so that however slow a frame is, keys and instruments
// never wait for it. This is the page's end.
import { clamp } from "../common/numbers";
import { CAMERAS, freshLook, type Layout, type Look } from "./layout";

const DEG_A_PX = 0.2;
const [FARTHEST_ZOOM, CLOSEST_ZOOM] = [0.04, 12];

export type Order =
  | { kind: "start"; canvas: OffscreenCanvas; layout: Layout }
  | { kind: "resize"; width_px: number; height_px: number }
  | { kind: "look"; look: Look }
  | { kind: "marks"; shown: boolean };

export type Report =
  | { kind: "drawing"; quality: string; software: boolean; framesPerSecond: number }
  | { kind: "failed"; reason: string };

export class ViewPort {
  private readonly worker = new Worker(`view.js${location.search}`, { type: "module" });
  private look: Look;
  private marks: boolean;

  constructor(element: HTMLCanvasElement, layout: Layout, onReport: (report: Report) => void) {
    this.look = freshLook(layout.camera);
    this.marks = layout.marks;
    this.worker.onmessage = ({ data }: MessageEvent<Report>) => onReport(data);
    this.worker.onerror = () => onReport({ kind: "failed", reason: "Its script has failed. Try reloading the page." });
    const canvas = element.transferControlToOffscreen();
    this.order({ kind: "start", canvas, layout }, [canvas]);
    new ResizeObserver(([{ contentRect }]) => {
      const width_px = contentRect.width * devicePixelRatio;
      this.order({ kind: "resize", width_px, height_px: contentRect.height * devicePixelRatio });
    }).observe(element);
    this.listenToPointers(element);
  }

  nextCamera(): void {
    this.change(freshLook(CAMERAS[(CAMERAS.indexOf(this.look.camera) + 1) % CAMERAS.length]));
  }

  toggleMarks(): void {
    this.order({ kind: "marks", shown: (this.marks = !this.marks) });
  }

  // Dragging turns the camera, the wheel or two fingers zoom it, and a double click puts it back.
  private listenToPointers(element: HTMLElement): void {
    const fingers = new Map<number, PointerEvent>();
    const apart_px = (a: PointerEvent, b: PointerEvent): number =>
      Math.max(Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY), 1);
    element.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      fingers.set(event.pointerId, event);
      if (event.isTrusted) element.setPointerCapture(event.pointerId);
    });
    element.addEventListener("pointermove", (event) => {
      const last = fingers.get(event.pointerId);
      if (!last) return;
      const other = [...fingers.set(event.pointerId, event).values()].find((finger) => finger !== event);
      if (other) this.zoom(apart_px(event, other) / apart_px(last, other));
      else this.turn(event.clientX - last.clientX, event.clientY - last.clientY);
    });
    for (const name of ["pointerup", "pointercancel"] as const) {
      element.addEventListener(name, ({ pointerId }) => fingers.delete(pointerId));
    }
    element.addEventListener("dblclick", () => this.change(freshLook(this.look.camera)));
    const roll = (event: WheelEvent): void => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY * (event.deltaMode === 0 ? 0.0015 : 0.05)));
    };
    element.addEventListener("wheel", roll, { passive: false });
  }

  // The driver drags the scene about; from outside, one drags the rover round.
  private turn(right_px: number, down_px: number): void {
    const { camera, yaw_deg, pitch_deg, zoom } = this.look;
    const rate = camera === "driver" ? DEG_A_PX / (2 * zoom) : -DEG_A_PX;
    const raised_deg = clamp(pitch_deg + rate * down_px, -85, 95);
    this.change({ yaw_deg: yaw_deg + rate * right_px, pitch_deg: raised_deg });
  }

  private zoom(factor: number): void {
    const [least, most] = this.look.camera === "driver" ? [1, CLOSEST_ZOOM] : [FARTHEST_ZOOM, 3];
    this.change({ zoom: clamp(this.look.zoom * factor, least, most) });
  }

  private change(look: Partial<Look>): void {
    this.order({ kind: "look", look: (this.look = { ...this.look, ...look }) });
  }

  private order(order: Order, transfer: Transferable[] = []): void {
    this.worker.postMessage(order, transfer);
  }
}
