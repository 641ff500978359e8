import { WebGLRenderer } from "three";

import { pause } from "../common/pause";
import type { Quality } from "./quality";

const POLL_MS = 4;
const SOFTWARE_FRAME_MS = 50;
const MAX_REST_MS = 1000;

// Whether WebGL is drawn by the processor.
export function isSoftware(): boolean {
  const gl = new OffscreenCanvas(1, 1).getContext("webgl2");
  if (!gl) throw new Error("This browser offers no WebGL 2. The instruments and keys still work.");
  const unmasked = gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL;
  return /swiftshader|llvmpipe|software|basic render/i.test(String(gl.getParameter(unmasked ?? gl.RENDERER)));
}

// The canvas: how many pixels it has, and when to draw on it.
export class Screen {
  readonly renderer: WebGLRenderer;
  private frameStart_ms = performance.now();

  constructor(
    private readonly canvas: OffscreenCanvas,
    private readonly quality: Quality,
    private readonly software: boolean,
  ) {
    this.renderer = new WebGLRenderer({ canvas, antialias: quality.name === "high" });
    this.renderer.info.autoReset = false;
  }

  resize(width_px: number, height_px: number): void {
    const scale = Math.min(Math.sqrt(this.quality.maxPixels / (width_px * height_px)), 1);
    const [width, height] = [Math.ceil(width_px * scale), Math.ceil(height_px * scale)];
    if (width !== this.canvas.width || height !== this.canvas.height) this.renderer.setSize(width, height, false);
  }

  async nextFrame(): Promise<number> {
    if (this.software) await this.rest();
    const time_ms = await new Promise(requestAnimationFrame);
    this.frameStart_ms = performance.now();
    return time_ms;
  }

  // Software WebGL shares the processor with the simulation, so it rests for as long as it has worked.
  private async rest(): Promise<void> {
    const gl = this.renderer.getContext() as WebGL2RenderingContext;
    const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl.flush();
    while (fence && gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED) await pause(POLL_MS);
    gl.deleteSync(fence);
    const worked_ms = performance.now() - this.frameStart_ms;
    await pause(Math.max(Math.min(worked_ms, MAX_REST_MS), SOFTWARE_FRAME_MS - worked_ms));
  }
}
