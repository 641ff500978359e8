// What a driver is shown and told, on each page.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { brightness, inView, openCockpit, openPage, openPlainCockpit } from "./browser.mjs";
import { load } from "./bundle.mjs";
import { hadley, near, scratchFolder, settings, startDrive, until, watch } from "./support.mjs";

const { keyedLock, messagesAt, Trail } = await load("controls/steering", "instruments/notices", "map/trail");
const PARKED = ["driver.kind=human", "duration_s=3000"];

// Keeps the words that a map writes, and the pixels of the trail that it has last drawn.
function watchTheMap() {
  const pen = CanvasRenderingContext2D.prototype;
  const { fillText, beginPath, lineTo, stroke } = pen;
  let path = [];
  self.labels = new Set();
  pen.fillText = function (text, ...place) {
    self.labels.add(text);
    fillText.call(this, text, ...place);
  };
  pen.beginPath = function () {
    path = [];
    beginPath.call(this);
  };
  pen.lineTo = function (...place) {
    path.push(place);
    lineTo.call(this, ...place);
  };
  pen.stroke = function () {
    if (Math.abs(this.lineWidth - 1.2) < 0.01 && this.strokeStyle.startsWith("rgba")) self.trail = path;
    stroke.call(this);
  };
}

const longestStep = (points) =>
  Math.max(...points.slice(1).map(([x, y], i) => Math.hypot(x - points[i][0], y - points[i][1])));

const labelled = (page, ...texts) =>
  until(`the map has ${texts}`, () => page.evaluate((wanted) => wanted.every((text) => self.labels.has(text)), texts));

test("a key asks for a fixed share of the grip at any speed, and a tap for less", () => {
  for (const [radius_m, gravity_m_s2, speed_m_s] of [[3.1, 1.62, 2], [3.1, 1.62, -3.6], [5, 9.81, 30]]) {
    const lock = keyedLock(radius_m, gravity_m_s2, speed_m_s, 1);
    near((lock * speed_m_s ** 2) / radius_m, 0.4 * gravity_m_s2);
    near(keyedLock(radius_m, gravity_m_s2, speed_m_s, 0), lock / 4);
  }
  for (const speed_m_s of [0, 1]) assert.equal(keyedLock(3.1, 1.62, speed_m_s, 1), 1);
});

test("messages go by the drive's clock", () => {
  const at = (sec, text, name = "message") => ({ header: { stamp: { sec, nanosec: 0 } }, name, text });
  const events = [at(1, "Go"), at(3, "Left"), at(3, "Left"), at(4, "secret", "mark"), at(30, "Stop")];
  const shown = (now_s) => messagesAt(events, now_s).map(({ text, fresh }) => (fresh ? text : `(${text})`));
  assert.deepEqual([0, 5, 8, 20, 30, 100].map(shown), [[], ["Go", "Left"], ["Left"], ["(Left)"], ["Stop"], []]);
});

test("a trail that has missed a part asks for it, and draws no line across the gap", async () => {
  const time_s = Array.from({ length: 101 }, (_, i) => i);
  const circle = (at_s) => [10 * Math.cos(at_s / 10), 10 * Math.sin(at_s / 10)];
  let read_s = 20;
  const trail = new Trail(async (until_s) => {
    const known = time_s.filter((at_s) => at_s <= Math.min(until_s, read_s));
    const [x_m, y_m] = [0, 1].map((axis) => known.map((at_s) => circle(at_s)[axis]));
    return { time_s: known, x_m, y_m, end_s: read_s };
  });
  const reaches = (at_s, count) =>
    until(`it has ${count} points`, () => {
      trail.add(...circle(at_s), at_s);
      assert.ok(longestStep(trail.x_m.map((x_m, i) => [x_m, trail.y_m[i]])) < 1.01);
      return trail.x_m.length === count;
    });
  await reaches(50, 21);
  read_s = 100;
  await reaches(50, 51);
  await reaches(5, 6);
  await reaches(40, 41);
});

test("a person with no route is shown the way, and told what happens, on every page", async (t) => {
  const keys = ["driver.waypoints_m=[[3,0],[30,30],[60,0]]", "motion.algorithm=washout"];
  keys.push('events=[{time_s=0, text="Go"}]');
  const drive = await startDrive(t, "flat", ...settings(...PARKED, ...keys));
  const link = await watch(t, drive.url);
  const pause = async () => {
    link.command({ name: "pause" });
    await until("it pauses", () => link.last("/hadley/timeline").state === "paused");
  };
  await pause();
  const { page, errors, reads } = await openPlainCockpit(t, drive.url);
  await page.addInitScript(watchTheMap);
  // A refusal is shown for a few seconds only, which a busy machine can miss.
  const refuses = (press, reason) =>
    until(`it is refused: ${reason}`, async () => (await press(), reason.test(await page.textContent("#refusal"))));

  await t.test("a page that opens late has the first waypoint and the first message", async () => {
    await reads("#goal", /^Waypoint 1 of 33 mahead$/);
    await reads("#messages", /^Go$/);
    await reads("#goal-distance", /^86 m$/);
    link.command({ name: "resume" });
    const creep = { name: "drive", speed_m_s: 0.5, steer: 0 };
    await until("it has passed", () => link.last("/hadley/goal").waypoint === 2 || link.command(creep));
    await until("it stands", () => Math.abs(link.speed_m_s()) < 0.01);
    await pause();
  });

  await t.test("the next waypoint, and a message and a fault that come in a pause, are on each page", async () => {
    const paused_s = link.last("/hadley/timeline").end_s;
    link.command({ name: "message", text: "Mind the rim" });
    link.command({ name: "fail_motor", wheel: 0 });
    const displays = ["all", "driver", "map", "data", "stereo", "sara"].map((display) => `?display=${display}`);
    for (const address of [...displays, "console.html", "operator.html"]) {
      await page.goto(drive.url + address);
      await reads("#goal", /^Waypoint 2 of 34[01] m4[6-9]° left$/);
      assert.match(await page.getAttribute("#goal-pointer", "transform"), /^rotate\(-4[6-9]\)$/);
      await reads("#messages", /Mind the rim/);
      await reads("#faults", /^Motor failed: front left wheel$/);
      for (const part of ["#goal", "#messages", "#faults"]) assert.ok(await page.isVisible(part), address + part);
      if (await page.isVisible("#map")) await labelled(page, "3", "Base");
    }
    assert.equal(link.last("/hadley/timeline").end_s, paused_s);
    link.command({ name: "resume" });
  });

  await t.test("the ticks and the guard are behind a switch, and there is one emergency stop", async () => {
    await page.goto(drive.url);
    await reads("#guard", /running|limiting/);
    for (const part of ["#tick", "#overruns", "#guard"]) assert.equal(await page.isVisible(part), false);
    await page.click("#diagnostics-switch");
    for (const part of ["#tick", "#overruns", "#guard"]) assert.equal(await page.isVisible(part), true);
    assert.deepEqual(await page.getByRole("button", { name: /stop/i }).allTextContents(), ["Emergency stop"]);
    await reads("#sectors p", /^Clear ahead$/);
  });

  await t.test("E coasts, and Space brakes all the same", async () => {
    await page.keyboard.down("KeyE");
    await until("it coasts", () => link.personal().at(-1).name === "coast");
    await page.keyboard.down("Space");
    await until("it brakes", () => link.personal().at(-1).name === "drive");
    for (const key of ["KeyE", "Space"]) await page.keyboard.up(key);
  });

  await t.test("Esc closes the help, and only then stops the platform, whose banner hides no other", async () => {
    await page.keyboard.press("h");
    await page.keyboard.press("Escape");
    assert.equal(await page.isVisible("#help"), false);
    await page.keyboard.press("z");
    await reads("#banner-title", /Rover stopped/);
    assert.ok(link.personal().every(({ name }) => name !== "rig_stop"));
    await page.keyboard.press("Escape");
    await reads("#rig-banner-title", /Platform stopped/);
    assert.equal(await page.textContent("#banner-title"), "Rover stopped");
  });

  await t.test("a refusal is told on the page that gave the command, and on no other", async () => {
    const operator = await openPage(t, `${drive.url}operator.html`);
    await operator.reads("#rig-state", /stopped/);
    await refuses(() => page.keyboard.press("ArrowUp"), /rover is stopped; start it first/);
    await refuses(() => page.keyboard.press("Enter"), /platform is stopped; park it first/);
    assert.equal(await operator.page.textContent("#refusal"), "");
    await page.goto(`${drive.url}console.html?watch`);
    await reads("#cruise", /m\/s/);
    await refuses(() => page.click("#start"), /you are watching/);
  });

  assert.deepEqual(errors, []);
  const summary = await drive.interrupt();
  assert.equal(hadley("replay", drive.recording).state_hash, summary.state_hash);
});

test("a beacon stands in the picture where the goal is", async (t) => {
  const { url } = await startDrive(t, "flat", ...settings(...PARKED, "driver.goal_m=[60,0]", "motion.algorithm=off"));
  const link = await watch(t, url);
  const { page, errors } = await openCockpit(t, `${url}?display=driver&fov_deg=30`, { width: 480, height: 320 });
  await page.evaluate(() => document.querySelectorAll(".column").forEach((column) => (column.hidden = true)));
  // In the black sky, straight ahead.
  const ahead = async () => (await brightness(page, { x: 236, y: 100, width: 16, height: 40 })).mean;
  await until("it shines", async () => (await ahead()) > 60);
  link.command({ name: "move_goal", x_m: 0, y_m: 60 });
  await until("it has moved", () => inView(page, () => self.hadley.world.beacons.beacons[0].place.at_m[1] === 60));
  await until("the sky is dark", async () => (await ahead()) < 3);
  assert.deepEqual(errors, []);
});

test("a replay opens at the moment in its address, with the true track, and prompts only what works", async (t) => {
  const out = scratchFolder(t);
  const keys = ["driver.script=[[0,2,0.3]]", "duration_s=40", "motion.algorithm=off"];
  hadley("run", "flat", ...settings(...keys), "--out", out);
  const { url } = await startDrive(t, join(out, "run.mcap"));
  const { page, errors, reads } = await openPlainCockpit(t, `${url}console.html`);
  await page.addInitScript(watchTheMap);
  await page.goto(`${url}?time_s=33`);
  await reads("#timeline-state", /Replay, paused/);
  await reads("#time", /^0:33$/);

  // Most of a circle of about 10 m, in steps of 2 or 3 pixels.
  const isRound = async () => {
    const trail = (await page.evaluate(() => self.trail)) ?? [];
    return trail.length > 80 && longestStep(trail) < 4;
  };
  await until("the track is drawn", isRound);
  await page.reload();
  await until("it is drawn again", isRound);
  // The track can come before the first frame, with which the prompts are chosen.
  await reads("#time", /^0:33$/);

  const prompts = await page.innerText("body");
  assert.doesNotMatch(prompts, /arrow key|recover|autopilot|Back to live/i);
  assert.match(prompts, /Take over here/);
  await until("a key is refused", async () => {
    await page.keyboard.press("r");
    return /replay; take over first/.test(await page.textContent("#refusal"));
  });
  assert.deepEqual(errors, []);
});

test("the operator's map has waypoints, triggers and patches, and the driver's only waypoints", async (t) => {
  const keys = ["driver.waypoints_m=[[20,0],[40,10]]", 'events=[{name="trap", near_m=[10,0], do="repair"}]'];
  keys.push('terrain.patches=[{soil="lunar-soft", x_m=[5,15], y_m=[5,12]}]', "motion.algorithm=off");
  const { url } = await startDrive(t, "flat", ...settings(...PARKED, ...keys));
  const { page } = await openPage(t, `${url}operator.html`, undefined, (blank) => blank.addInitScript(watchTheMap));
  await labelled(page, "1", "2", "trap", "lunar-soft");
  await page.goto(`${url}console.html`);
  await labelled(page, "1", "2");
  assert.equal(await page.evaluate(() => self.labels.has("trap")), false);
});
