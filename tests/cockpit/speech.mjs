import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { until } from "./support.mjs";

const TRIES = 4;

// A WAV file of flite saying the words: 16-bit, at 16 kHz.
export function recordingOf(words) {
  const folder = mkdtempSync(join(tmpdir(), "hadley-"));
  execFileSync("flite", ["-voice", "rms", "-t", words, "-o", join(folder, "said.wav")]);
  const bytes = readFileSync(join(folder, "said.wav"));
  rmSync(folder, { recursive: true });
  return bytes;
}

// In the page: a silent microphone, and `say`, which adds to what is heard from it. That happens in the page's own
// audio graph, since a stream from another would drop sound on a busy machine.
function fitMicrophone() {
  if (globalThis.say) return;
  const { createMediaStreamSource } = AudioContext.prototype;
  const silence = new AudioContext();
  let air;
  navigator.mediaDevices.getUserMedia = async () => silence.createMediaStreamDestination().stream;
  AudioContext.prototype.createMediaStreamSource = function (stream) {
    return (air = createMediaStreamSource.call(this, stream).connect(this.createGain()));
  };
  globalThis.say = async (base64) => {
    const { context } = air;
    const buffer = await context.decodeAudioData(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)).buffer);
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(air);
    source.start();
    await new Promise((resolve) => (source.onended = resolve));
  };
}

// Holds T and says the words once. Returns what the page then shows.
export async function sayOnce(page, words) {
  const state = () => page.getAttribute("#heard", "data-state");
  await page.waitForSelector("#talk", { state: "attached" });
  await page.evaluate(fitMicrophone);
  await page.keyboard.down("t");
  await until("the page listens", async () => (await state()) === "listening");
  await page.evaluate((base64) => globalThis.say(base64), recordingOf(words).toString("base64"));
  await page.keyboard.up("t");
  await until("the page has an answer", async () => !["listening", "thinking"].includes(await state()));
  return page.textContent("#heard");
}

// Speaks a command into any page that has the voice. What is not understood is said again, as a person would; but what
// is misunderstood fails at once.
export async function speak(page, words) {
  let shown;
  for (let tries = 0; tries < TRIES && !shown?.startsWith("✓"); ++tries) shown = await sayOnce(page, words);
  if (shown !== `✓ “${words}”`) throw new Error(`said "${words}", and the page shows ${shown}`);
}
