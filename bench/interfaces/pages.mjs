// A browser for by_pages.py. It prints a line once it is open, and one when each page that it is sent is finished.
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

import { launchBrowser } from "../../tests/cockpit/chromium.mjs";

const [POLL_MS, PATIENCE_MS] = [10, 120_000];

// In the picture's worker. Reading a pixel waits for all that has been sent to WebGL.
function hasPicture() {
  if (!globalThis.hadley?.frames) return false;
  const gl = globalThis.hadley.renderer.getContext();
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  return true;
}

const browser = await launchBrowser();
const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
console.log("open");
for await (const line of createInterface(process.stdin)) {
  const { url, ready } = JSON.parse(line);
  const isFinished = () =>
    ready
      ? page.evaluate((selector) => document.querySelector(selector) !== null, ready)
      : page.workers()[0]?.evaluate(hasPicture);
  await page.goto(url, { waitUntil: "commit" });
  for (const end_ms = Date.now() + PATIENCE_MS; !(await isFinished()); await sleep(POLL_MS)) {
    if (Date.now() > end_ms) throw new Error(`${url} was not finished`);
  }
  console.log("finished");
  await page.goto("about:blank");
}
await browser.close();
