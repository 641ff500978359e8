import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import rosmsg from "@foxglove/rosmsg";
import serialization from "@foxglove/rosmsg2-serialization";
import protocol from "@foxglove/ws-protocol";
import WebSocket from "ws";

import { hadley, scratchFolder, settings, startDrive, until } from "../../cockpit/support.mjs";

const { FoxgloveClient } = protocol;
const DESKTOP = "file://";

// The parameters of the link that was printed for an app.
async function linkOf(drive, app) {
  const [link] = await until("the links are printed", () => new RegExp(`${app}://\\S+(?=\n)`).exec(drive.said()));
  return new URL(link).searchParams;
}

// Foxglove's own client. It rejects with the HTTP status if it is refused.
async function connect(t, url, origin) {
  const ws = new WebSocket(url, [FoxgloveClient.SUPPORTED_SUBPROTOCOL], { origin });
  t.after(() => ws.terminate());
  const client = new FoxgloveClient({ ws });
  const app = { client, channels: [], times: [], messages: [], warnings: [], failures: [] };
  const readers = new Map();
  client.on("error", () => {});
  client.on("serverInfo", (info) => (app.info = info));
  client.on("advertise", (channels) => (app.channels = channels));
  client.on("advertiseServices", (services) => (app.services = services));
  client.on("serviceCallFailure", ({ message }) => app.failures.push(message));
  client.on("status", ({ message }) => app.warnings.push(message));
  client.on("time", ({ timestamp }) => app.times.push(timestamp));
  client.on("message", ({ subscriptionId, timestamp, data }) => {
    const { topic, reader } = readers.get(subscriptionId);
    app.messages.push({ topic, timestamp, clock: app.times.at(-1), message: reader.readMessage(data) });
  });
  app.subscribe = (name) => {
    const { id, topic, schema } = app.channels.find(({ topic }) => topic === name);
    const reader = new serialization.MessageReader(rosmsg.parse(schema, { ros2: true }));
    readers.set(client.subscribe(id), { topic, reader });
  };
  app.on = (name) => app.messages.filter(({ topic }) => topic === name);
  app.publisher = (topic) => {
    const id = client.advertise({ topic, encoding: "json", schemaName: "" });
    return (json) => client.sendMessage(id, Buffer.from(JSON.stringify(json)));
  };
  await once(ws, "open");
  await until("the server has introduced itself", () => app.services);
  return app;
}

const request = (url, origin) =>
  new Promise((resolve, reject) => {
    get(url, { headers: { origin } }, async (response) => {
      const body = Buffer.concat(await response.toArray()).toString();
      resolve({ status: response.statusCode, headers: response.headers, body });
    }).on("error", reject);
  });

test("a desktop app connects by the printed link, and drives on simulated time", async (t) => {
  const drive = await startDrive(t, "flat", ...settings("duration_s=600", "driver.kind=human"));
  const link = await linkOf(drive, "foxglove");
  assert.equal(link.get("ds"), "foxglove-websocket");
  const app = await connect(t, link.get("ds.url"), DESKTOP);
  assert.ok(app.info.capabilities.includes("time"));
  assert.equal(new Set(app.channels.map(({ topic }) => topic)).size, app.channels.length);

  await until("it is told the time", () => app.times.length > 0);
  for (const topic of ["/odom", "/tf_static", "/robot_description"]) app.subscribe(topic);
  const twist = app.publisher("/cmd_vel");
  const x_m = () => app.on("/odom").at(-1)?.message.pose.pose.position.x;
  await until("it drives", () => x_m() > 0.2 || twist({ linear: { x: 1 } }));
  assert.ok(app.on("/odom").every(({ timestamp, clock }) => clock <= timestamp));
  assert.ok(app.on("/odom").some(({ timestamp, clock }) => clock === timestamp));
  assert.ok(app.times.every((time, i) => i === 0 || time > app.times[i - 1]));
  assert.equal(app.on("/tf_static").length + app.on("/robot_description").length, 2);

  const { id } = app.services.find(({ name }) => name === "/hadley/folder");
  app.client.sendServiceCallRequest({ serviceId: id, callId: 1, encoding: "json", data: Buffer.from("{}") });
  assert.match(await until("the folders are refused", () => app.failures[0]), /own computer/);

  // When time goes back an app forgets everything, so it is sent the latched topics again.
  const latest = app.times.at(-1);
  app.publisher("/hadley/command")({ name: "seek", time_s: 0.1 });
  await until("it has its frames again", () => app.on("/tf_static").some(({ clock }) => clock === 100_000_000n));
  assert.ok(app.times.at(-1) < latest);

  const summary = await drive.interrupt();
  const token = new URL(link.get("ds.url")).searchParams.get("token");
  const sent = JSON.stringify([summary, app.info, app.messages.map(({ message }) => message.data)]);
  for (const text of [sent, ...readdirSync(drive.out).map((name) => readFileSync(join(drive.out, name)))]) {
    assert.ok(!text.includes(token));
  }
});

test("other pages stay shut out unless they are allowed", async (t) => {
  const allowed = "http://localhost:8080";
  const drive = await startDrive(t, "flat", ...settings("duration_s=600"), "--allow-origin", allowed);
  const url = (await linkOf(drive, "foxglove")).get("ds.url");
  const bare = url.split("?")[0];
  await assert.rejects(connect(t, bare, DESKTOP), /403/);
  await assert.rejects(connect(t, `${url}0`, DESKTOP), /403/);
  for (const origin of ["https://example.test", "null", "http://localhost:8081"]) {
    await assert.rejects(connect(t, url, origin), /403/);
  }
  await connect(t, url, "https://app.foxglove.dev");
  await connect(t, bare, allowed);
  assert.deepEqual((await connect(t, bare)).info.capabilities, ["clientPublish", "services"]);

  const query = new URL(url).search;
  for (const origin of [DESKTOP, allowed]) {
    for (const page of ["", "reports/class.csv"]) {
      assert.equal((await request(drive.url + page + query, origin)).status, 403);
    }
  }
});

test("the layout shows each vehicle, and its panel outruns the lapse", async (t) => {
  const drive = await startDrive(t, "caravan");
  const link = await linkOf(drive, "lichtblick");
  const app = await connect(t, link.get("ds.url"), DESKTOP);
  assert.equal((await request(link.get("layoutUrl"), "https://example.test")).status, 403);
  const { headers, body } = await request(link.get("layoutUrl"), DESKTOP);
  assert.deepEqual([headers["access-control-allow-origin"], headers["set-cookie"]], [DESKTOP, undefined]);

  const { configById, layout } = JSON.parse(body);
  const panels = (node) => (node.first ? [...panels(node.first), ...panels(node.second)] : [node]);
  assert.deepEqual(panels(layout).sort(), Object.keys(configById).sort());
  const named = new Set(body.match(/(?<=")\/[\w/]+/g));
  assert.ok(named.has("/scout/robot_description"));
  for (const name of named) assert.ok(app.channels.some(({ topic }) => topic === name), name);
  assert.ok(1 / configById["Teleop!drive"].publishRate < 0.45 / 3);

  // A panel that is left at its own slow rate is told why the rover falters.
  const twist = app.publisher("/cmd_vel");
  await until("it is warned", () => app.warnings.some((text) => /publish rate/.test(text)) || sleep(500, twist({})));
});

test("a replay that stands still goes on giving every vehicle and the time", async (t) => {
  const out = scratchFolder(t);
  hadley("run", "caravan", ...settings("duration_s=0.5"), "--out", out);
  const drive = await startDrive(t, join(out, "run.mcap"));
  const app = await connect(t, (await linkOf(drive, "foxglove")).get("ds.url"), DESKTOP);
  for (const topic of ["/tf", "/tf_static"]) app.subscribe(topic);
  app.publisher("/hadley/command")({ name: "seek", time_s: 0.2 });
  const shown = (frame) =>
    app
      .on("/tf")
      .flatMap(({ clock, message }) => (clock === 200_000_000n ? message.transforms : []))
      .filter((link) => link.child_frame_id === frame).length;
  const bodies = ["base_link", "helper/base_link", "scout/base_link"];
  await until("each vehicle is shown again and again", () => bodies.every((body) => shown(body) > 2));
  assert.ok(app.on("/tf_static").length > 0);
});
