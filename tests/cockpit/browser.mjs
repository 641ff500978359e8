import { after } from "node:test";

import { launchBrowser } from "./chromium.mjs";
import { PATIENCE_MS, until } from "./support.mjs";

// The tests of a file share it, and with it the compiled shaders.
let browser;
after(async () => (await browser)?.close());

// In the picture's worker. Software WebGL would take most of the tests' time, so frames come more seldom, and each
// is sent to WebGL but for the last step. `paint` draws the next one in full, and waits until it is on the screen.
function spareProcessor() {
  if (self.paint) return;
  let painted;
  for (const name of ["drawArrays", "drawElements", "drawArraysInstanced", "drawElementsInstanced", "clear"]) {
    const draw = WebGL2RenderingContext.prototype[name];
    WebGL2RenderingContext.prototype[name] = function (...args) {
      if (!painted) return;
      draw.apply(this, args);
      painted();
    };
  }
  const onFrame = requestAnimationFrame.bind(self);
  let shown;
  self.requestAnimationFrame = (frame) => {
    setTimeout(() => onFrame((time_ms) => (frame(time_ms), shown?.())), 80);
  };
  self.paint = async () => {
    await new Promise((resolve) => (painted = resolve));
    painted = undefined;
    await new Promise((resolve) => (shown = resolve));
  };
}

// Noise and dust are then the same in every run. This is Park and Miller's generator.
function seedChance() {
  let state = 1;
  Math.random = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}

// A page with cookies of its own, as in another browser, for as long as the test lasts. `errors` collects what its
// console complains of, and any request that goes elsewhere.
export async function openPage(t, url, options, prepare) {
  const page = await (await (browser ??= launchBrowser())).newPage(options);
  t.after(() => page.close());
  page.setDefaultTimeout(PATIENCE_MS);
  const errors = [];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.message));
  await page.addInitScript(seedChance);
  page.on("worker", (worker) => {
    for (const script of [seedChance, spareProcessor]) worker.evaluate(script).catch(() => "closed with its page");
  });
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin) errors.push(`it asked for ${request.url()}`);
  });
  await prepare?.(page);
  await page.goto(url);
  const reads = (selector, pattern) =>
    until(`${selector} reads ${pattern}`, async () => pattern.test(await page.textContent(selector).catch(() => "")));
  return { page, errors, reads };
}

// The cockpit in Chromium, on software WebGL.
export async function openCockpit(t, url, viewport = { width: 640, height: 480 }) {
  const opened = await openPage(t, url, { viewport });
  await opened.reads("#picture", /fps/);
  return opened;
}

// The cockpit without its picture, which is slow without a GPU. The worker only says that it draws.
export function openPlainCockpit(t, url, options = { viewport: { width: 1024, height: 768 } }) {
  const body = 'postMessage({ kind: "drawing", quality: "low", software: true, framesPerSecond: 0 });';
  const blank = (page) => page.route(/view\.js/, (route) => route.fulfill({ contentType: "text/javascript", body }));
  return openPage(t, url, options, blank);
}

// Goes to another display, with nothing over its picture that could be taken for a part of it.
export async function openPicture(page, url) {
  await page.goto(url);
  await until("there is a picture", async () => /fps/.test(await page.textContent("#picture")));
  await page.evaluate(() => {
    for (const part of document.querySelectorAll("main > :not(#view)")) part.hidden = true;
  });
}

export const inView = (page, work, argument) => page.workers().at(-1)?.evaluate(work, argument);

// The mean and spread of brightness, from 0 to 255, in a part of the page, once it has drawn a new picture.
export async function brightness(page, clip) {
  await inView(page, () => self.paint());
  const png = [...(await page.screenshot({ clip }))];
  return page.evaluate(async (bytes) => {
    const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const paper = new OffscreenCanvas(image.width, image.height).getContext("2d");
    paper.drawImage(image, 0, 0);
    const greens = paper.getImageData(0, 0, image.width, image.height).data.filter((_, i) => i % 4 === 1);
    const mean = greens.reduce((sum, green) => sum + green, 0) / greens.length;
    return { mean, spread: Math.sqrt(greens.reduce((sum, green) => sum + (green - mean) ** 2, 0) / greens.length) };
  }, png);
}
