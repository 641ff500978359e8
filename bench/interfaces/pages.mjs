// A browser for by_pages.py. It prints a line once it is open, and one when each page that it is sent is finished.
import { createInterface } from "node:readline";

import { launchBrowser } from "../../tests/cockpit/chromium.mjs";

// In the picture's worker. Reading a pixel waits for all that has been sent to WebGL.
async function firstPicture() {
  while (!self.hadley?.frames) await new Promise((resolve) => setTimeout(resolve, 5));
  const gl = self.hadley.renderer.getContext();
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
}

const browser = await launchBrowser();
const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
page.setDefaultTimeout(120_000);
console.log("open");
for await (const line of createInterface(process.stdin)) {
  const { url, ready } = JSON.parse(line);
  const finished = ready ? undefined : page.waitForEvent("worker").then((worker) => worker.evaluate(firstPicture));
  await page.goto(url, { waitUntil: "commit" });
  await (finished ?? page.waitForFunction((selector) => document.querySelector(selector), ready, { polling: 5 }));
  console.log("finished");
  await page.goto("about:blank");
}
await browser.close();
