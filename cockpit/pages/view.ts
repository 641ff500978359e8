// The worker that draws the cockpit's picture. view/port.ts is the page's end of it.
import { causeOf } from "../common/text";
import { Link } from "../link/link";
import { Cameras } from "../view/cameras";
import { type Layout, type Look, panesOf } from "../view/layout";
import type { Order, Report } from "../view/port";
import { chooseQuality, sharedAmongPanes } from "../view/quality";
import { isSoftware, Screen } from "../view/screen";
import { World } from "../view/world";

const REPORT_MS = 500;
// While time stands still, little can change, and a processor that draws is spared.
const STILL_FRAME_MS = 2000;

const wishes: { look?: Look; marks?: boolean } = {};
const size = { width_px: 1, height_px: 1 };
let ordered = false;
const report = (message: Report): void => postMessage(message);

async function draw(canvas: OffscreenCanvas, layout: Layout): Promise<never> {
  const software = isSoftware();
  const chosen = chooseQuality(layout.quality, software);
  const quality = panesOf(layout, 1).length > 1 ? sharedAmongPanes(chosen) : chosen;
  const screen = new Screen(canvas, quality, software);
  const link = new Link();
  const scene = await link.scene();
  const cameras = new Cameras(layout);
  const world = new World(link, scene, quality);
  // For the browser's console and for tests.
  const hadley = { world, cameras, renderer: screen.renderer, frames: 0 };
  Object.assign(self, { hadley });

  let frames = 0;
  let counted_ms = 0;
  let drawn = { time_s: NaN, at_ms: 0 };
  for (;;) {
    const now_ms = await screen.nextFrame();
    if (frames > 0 && now_ms - counted_ms >= REPORT_MS) {
      const framesPerSecond = (1000 * frames) / (now_ms - counted_ms);
      report({ kind: "drawing", quality: quality.name, software, framesPerSecond });
      frames = 0;
    }
    // Without the link nothing moves, and the last picture can stay.
    if (!world.advance(now_ms / 1000) || !(link.connected || ordered)) continue;
    const still = Math.abs(world.time_s - drawn.time_s) < 1e-3 && now_ms - drawn.at_ms < STILL_FRAME_MS;
    if (software && still && !ordered) continue;
    drawn = { time_s: world.time_s, at_ms: now_ms };
    ordered = false;
    if (frames++ === 0) counted_ms = now_ms;
    screen.resize(size.width_px, size.height_px);
    cameras.look = wishes.look ?? cameras.look;
    world.marks.visible = wishes.marks ?? layout.marks;
    world.draw(screen.renderer, cameras, panesOf(layout, size.width_px / size.height_px));
    ++hadley.frames;
  }
}

onmessage = ({ data: order }: MessageEvent<Order>) => {
  ordered = true;
  switch (order.kind) {
    case "start":
      draw(order.canvas, order.layout).catch((error: unknown) => {
        console.error(error);
        report({ kind: "failed", reason: causeOf(error) });
      });
      break;
    case "resize":
      size.width_px = Math.max(order.width_px, 1);
      size.height_px = Math.max(order.height_px, 1);
      break;
    case "look":
      wishes.look = order.look;
      break;
    case "marks":
      wishes.marks = order.shown;
  }
};
