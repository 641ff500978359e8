// The picture is drawn by a worker with a link of its own, so that however slow a frame is, keys and instruments
// never wait for it. This is the page's end.

export type CameraName = "driver" | "chase";

export type Order =
  | { kind: "start"; canvas: OffscreenCanvas; quality: string | null }
  | { kind: "resize"; width_px: number; height_px: number }
  | { kind: "camera"; camera: CameraName };

export type Report =
  | { kind: "drawing"; quality: string; software: boolean; framesPerSecond: number }
  | { kind: "failed"; reason: string };

export class ViewPort {
  private readonly worker = new Worker(`view.js${location.search}`, { type: "module" });
  private camera: CameraName = "driver";

  constructor(element: HTMLCanvasElement, onReport: (report: Report) => void) {
    this.worker.onmessage = ({ data }: MessageEvent<Report>) => onReport(data);
    this.worker.onerror = () => onReport({ kind: "failed", reason: "Its script has failed. Try reloading the page." });
    const canvas = element.transferControlToOffscreen();
    this.order({ kind: "start", canvas, quality: new URLSearchParams(location.search).get("quality") }, [canvas]);
    new ResizeObserver(([{ contentRect }]) => {
      const width_px = contentRect.width * devicePixelRatio;
      this.order({ kind: "resize", width_px, height_px: contentRect.height * devicePixelRatio });
    }).observe(element);
  }

  nextCamera(): void {
    this.camera = this.camera === "driver" ? "chase" : "driver";
    this.order({ kind: "camera", camera: this.camera });
  }

  private order(order: Order, transfer: Transferable[] = []): void {
    this.worker.postMessage(order, transfer);
  }
}
