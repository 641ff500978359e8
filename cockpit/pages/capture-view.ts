// Draws the picture, away from the page, so that a slow frame never holds up a key.
import type { Capture, Sizes } from "../capture/messages";
import { type CameraName, Orbit } from "../capture/orbit";
import { causeOf } from "../common/text";
import { chooseQuality } from "../view/quality";
import { isSoftware, Screen } from "../view/screen";

export type Order =
  | { kind: "start"; canvas: OffscreenCanvas; sizes: Sizes; quality?: string }
  | { kind: "show"; state: Capture; camera: CameraName; width_px: number; height_px: number };

// The answer to each "show", once it is time for the next.
export type Report = { kind: "drawn"; quality: string } | { kind: "failed"; reason: string };

const report = (message: Report): void => postMessage(message);
let view: { screen: Screen; orbit: Orbit; quality: string } | undefined;

async function obey(order: Order): Promise<void> {
  if (order.kind === "start") {
    const software = isSoftware();
    const quality = chooseQuality(order.quality, software);
    const screen = new Screen(order.canvas, quality, software);
    view = { screen, orbit: new Orbit(order.sizes), quality: quality.name };
    return;
  }
  if (!view) return;
  const { screen, orbit, quality } = view;
  screen.resize(order.width_px, order.height_px);
  orbit.camera.aspect = order.width_px / order.height_px;
  orbit.show(order.state, order.camera);
  screen.renderer.render(orbit.scene, orbit.camera);
  await screen.nextFrame();
  report({ kind: "drawn", quality });
}

onmessage = ({ data }: MessageEvent<Order>) => {
  obey(data).catch((error: unknown) => {
    report({ kind: "failed", reason: causeOf(error) });
  });
};
