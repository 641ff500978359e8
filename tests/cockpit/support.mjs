import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import rosmsg from "@foxglove/rosmsg";
import serialization from "@foxglove/rosmsg2-serialization";
import WebSocket from "ws";

export const HADLEY = process.env.HADLEY ?? fileURLToPath(new URL("../../build/bin/hadley", import.meta.url));
export const PATIENCE_MS = 120_000;
// The engine makes these only while someone listens.
const COSTLY_TOPICS = /^\/(points$|scan$|stereo\/)/;

export const near = (value, truth, within = 1e-9) =>
  assert.ok(Math.abs(value - truth) <= within, `${value} is not near ${truth}`);
export const settings = (...keys) => keys.flatMap((key) => ["--set", key]);

// Polls until `probe` gives something truthy, and returns that.
export async function until(what, probe) {
  for (const start_ms = Date.now(); Date.now() < start_ms + PATIENCE_MS; ) {
    const found = await probe();
    if (found) return found;
    await sleep(Math.min(10 + (Date.now() - start_ms) / 5, 150));
  }
  throw new Error(`gave up waiting until ${what}`);
}

// The variables that give Hadley a stand-in wheel, whose readings are in `file`.
export const withWheel = (file) => ({
  LD_PRELOAD: join(dirname(HADLEY), "../tests/libpreloaded_wheel.so"),
  STAND_IN_WHEEL: file,
  // A sanitizer's symbolizer would be given the library too, and could not load it.
  LSAN_OPTIONS: `${process.env.LSAN_OPTIONS ?? ""}:symbolize=0`,
});

export const hadley = (...args) => JSON.parse(execFileSync(HADLEY, [...args, "--json"], { encoding: "utf8" }));

export function scratchFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "hadley-"));
  t.after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

export const startDrive = (t, ...args) => startLive(t, ["drive", ...args]);

// A command that has a cockpit, on a free port, for as long as the test lasts.
export async function startLive(t, args, variables = {}) {
  let child;
  t.after(() => child.kill("SIGKILL"));
  const out = scratchFolder(t);
  const port = args.includes("--port") ? [] : ["--port", "0"];
  child = spawn(HADLEY, [...args, ...port, "--no-browser", "--out", out, "--json"], {
    env: { ...process.env, ...variables },
  });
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

// A second client, which shares no code with the cockpit. It keeps every message, by topic; of a costly topic, from
// when it is first asked for.
export async function watch(t, url) {
  const socket = new WebSocket(url.replace("http", "ws"), "foxglove.websocket.v1");
  t.after(() => socket.terminate());
  const readerOf = (schema) => new serialization.MessageReader(rosmsg.parse(schema, { ros2: true }));
  const [channels, heard, answers] = [{}, {}, []];
  const unasked = new Map();
  const subscribe = (id) => socket.send(JSON.stringify({ op: "subscribe", subscriptions: [{ id, channelId: id }] }));
  let services;
  socket.on("message", (data, binary) => {
    const operation = binary ? {} : JSON.parse(data);
    if (operation.op === "advertiseServices") services = operation.services;
    for (const { id, topic, schema } of operation.channels ?? []) {
      channels[id] = { reader: readerOf(schema), messages: (heard[topic] = []) };
      if (COSTLY_TOPICS.test(topic)) unasked.set(topic, id);
      else subscribe(id);
    }
    if (binary && data[0] === 3) answers.push(new Uint8Array(data.subarray(13 + data.readUInt32LE(9))));
    if (binary && data[0] === 1) {
      const { reader, messages } = channels[data.readUInt32LE(1)];
      messages.push(reader.readMessage(new Uint8Array(data.subarray(13))));
    }
  });
  const all = (topic) => {
    if (unasked.has(topic)) subscribe(unasked.get(topic));
    unasked.delete(topic);
    return heard[topic];
  };
  const last = (topic) => all(topic)?.at(-1);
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
  const offers = (name) => services.some((service) => service.name === name);
  const speed_m_s = () => last("/odom").twist.twist.linear.x;
  return { socket, last, all, call, offers, command, personal, speed_m_s };
}
