import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import rosmsg from "@foxglove/rosmsg";
import serialization from "@foxglove/rosmsg2-serialization";
import { chromium } from "playwright-core";
import WebSocket from "ws";

export const HADLEY = process.env.HADLEY ?? fileURLToPath(new URL("../../build/bin/hadley", import.meta.url));
const PATIENCE_MS = 120_000;

// Polls until `probe` gives something truthy, and returns that.
export async function until(what, probe) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(20)) {
    const found = await probe();
    if (found) return found;
  }
  throw new Error(`gave up waiting until ${what}`);
}

export const hadley = (...args) => JSON.parse(execFileSync(HADLEY, [...args, "--json"], { encoding: "utf8" }));

export function scratchFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "hadley-"));
  t.after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

export const startDrive = (t, ...args) => startLive(t, "drive", ...args);

// A command that has a cockpit, on a free port, for as long as the test lasts.
export async function startLive(t, ...args) {
  let child;
  t.after(() => child.kill("SIGKILL"));
  const out = scratchFolder(t);
  const port = args.includes("--port") ? [] : ["--port", "0"];
  child = spawn(HADLEY, [...args, ...port, "--no-browser", "--out", out, "--json"]);
  const closed = once(child, "close");
  let [stdout, stderr] = ["", ""];
  child.stdout.on("data", (data) => (stdout += data));
  child.stderr.on("data", (data) => (stderr += data));
  const url = await until("the drive prints its URL", () => {
    if (child.exitCode !== null) throw new Error(`the drive ended: ${stderr}`);
    return /http:\/\/127\.0\.0\.1:\d+\//.exec(stderr)?.[0];
  });
  const interrupt = async () => {
    child.kill("SIGINT");
    await closed;
    return JSON.parse(stdout);
  };
  return { url, out, recording: join(out, "run.mcap"), interrupt, closed, said: () => stderr };
}

// A second client, which shares no code with the cockpit. It keeps every message, by topic.
export async function watch(t, url) {
  const socket = new WebSocket(url.replace("http", "ws"), "foxglove.websocket.v1");
  t.after(() => socket.terminate());
  const readerOf = (schema) => new serialization.MessageReader(rosmsg.parse(schema, { ros2: true }));
  const [channels, heard, answers] = [{}, {}, []];
  let services;
  socket.on("message", (data, binary) => {
    const operation = binary ? {} : JSON.parse(data);
    if (operation.op === "advertiseServices") services = operation.services;
    for (const { id, topic, schema } of operation.channels ?? []) {
      channels[id] = { reader: readerOf(schema), messages: (heard[topic] = []) };
      socket.send(JSON.stringify({ op: "subscribe", subscriptions: [{ id, channelId: id }] }));
    }
    if (binary && data[0] === 3) answers.push(new Uint8Array(data.subarray(13 + data.readUInt32LE(9))));
    if (binary && data[0] === 1) {
      const { reader, messages } = channels[data.readUInt32LE(1)];
      messages.push(reader.readMessage(new Uint8Array(data.subarray(13))));
    }
  });
  const last = (topic) => heard[topic]?.at(-1);
  const status = () => last("/hadley/vehicle") ?? last("/hadley/capture");
  await until("the run publishes", () => last("/odom") && status() && last("/hadley/scene"));

  const call = async (name, request) => {
    const { id, response } = services.find((service) => service.name === name);
    const numbers = Buffer.from(new Uint32Array([id, 1, 4]).buffer);
    socket.send(Buffer.concat([Buffer.of(2), numbers, Buffer.from(`json${JSON.stringify(request)}`)]));
    const answer = await until(`${name} answers`, () => answers.shift());
    if (response.encoding === "json") return JSON.parse(Buffer.from(answer));
    return readerOf(response.schema).readMessage(answer);
  };
  const personal = () => heard["/hadley/command"].filter(({ source }) => source === "person");
  // As docs/live-link.md shows.
  socket.send(JSON.stringify({ op: "advertise", channels: [{ id: 1, topic: "/hadley/command", encoding: "json" }] }));
  const command = (json) => socket.send(Buffer.concat([Buffer.of(1, 1, 0, 0, 0), Buffer.from(JSON.stringify(json))]));
  const all = (topic) => heard[topic];
  return { socket, last, all, call, command, personal, speed_m_s: () => last("/odom").twist.twist.linear.x };
}

export async function launchBrowser(t) {
  const executablePath = ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
    .find(existsSync);
  if (!executablePath) throw new Error("there is no chromium on PATH");
  const args = ["--disable-gpu", "--enable-unsafe-swiftshader", "--disable-quic", "--disable-background-networking"];
  const browser = await chromium.launch({ executablePath, args });
  t.after(() => browser.close());
  return browser;
}

// A page of a browser or of one of its contexts. `errors` collects what its console complains of, and any request that
// goes elsewhere.
export async function openPage(owner, url, options) {
  const page = await owner.newPage(options);
  page.setDefaultTimeout(PATIENCE_MS);
  const errors = [];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin) errors.push(`it asked for ${request.url()}`);
  });
  await page.goto(url);
  const reads = (selector, pattern) =>
    until(`${selector} reads ${pattern}`, async () => pattern.test(await page.textContent(selector).catch(() => "")));
  return { page, errors, reads };
}

// The cockpit in Chromium, on software WebGL.
export async function openCockpit(t, url, viewport = { width: 900, height: 700 }) {
  const opened = await openPage(await launchBrowser(t), url, { viewport });
  await opened.reads("#picture", /fps/);
  return opened;
}

// The mean and spread of brightness, from 0 to 255, in a part of the page.
export async function brightness(page, clip) {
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
