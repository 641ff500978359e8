// An instructor and two trainees, with no terminal after the first command. They steer only by what their pages show.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { openPlainCockpit } from "./browser.mjs";
import { assertLaidOut } from "./layout.mjs";
import { scratchFolder, settings, startDrive, startLive, until } from "./support.mjs";

const [ANN, BOB] = ["Ann Ångström", "=<b>Bob</b>"];
const rowsOf = (page, table) =>
  page.$$eval(`${table} tbody tr`, (rows) => rows.map(({ cells }) => [...cells].map((cell) => cell.textContent)));

// `hold` takes a throttle and a left steer, each -1, 0 or 1. A goal that has been overshot is backed away from.
async function followPointer(page, hold) {
  const read = () => ["card-title", "goal-range", "goal-turn"].map((id) => document.getElementById(id)?.textContent);
  let backing = false;
  await until("the drive ends", async () => {
    const [result, range, turn = ""] = await page.evaluate(read);
    const left_deg = (parseFloat(turn) || 0) * (turn.endsWith("left") ? 1 : -1);
    backing = parseFloat(range) < 6 && Math.abs(left_deg) > (backing ? 20 : 70);
    const steer = Math.abs(left_deg) > 4 ? Math.sign(left_deg) : 0;
    await (result ? hold(0, 0) : backing ? hold(-1, -steer) : hold(1, steer));
    return result;
  });
}

function keysOf(page) {
  let held = [];
  return async (throttle, steer) => {
    const wanted = [["KeyS", "", "KeyW"][throttle + 1], ["KeyD", "", "KeyA"][steer + 1]].filter(Boolean);
    for (const key of held.filter((other) => !wanted.includes(other))) await page.keyboard.up(key);
    for (const key of wanted.filter((other) => !held.includes(other))) await page.keyboard.down(key);
    held = wanted;
  };
}

async function thumbOf(page) {
  const touches = await page.context().newCDPSession(page);
  const { x, y, width, height } = await page.locator("#stick").boundingBox();
  let down = false;
  return async (throttle, steer) => {
    const thumb = { x: x + (0.5 - 0.25 * steer) * width, y: y + (0.5 - 0.35 * throttle) * height };
    const type = throttle === 0 ? "touchEnd" : down ? "touchMove" : "touchStart";
    const touchPoints = throttle === 0 ? [] : [thumb];
    if (down || throttle !== 0) await touches.send("Input.dispatchTouchEvent", { type, touchPoints });
    down = throttle !== 0;
  };
}

test("from a new lesson to the class table", async (t) => {
  const lessons = scratchFolder(t);
  const hadley = await startDrive(t, "--home", "--lessons", lessons, "--listen", "127.0.0.2");
  const linkFor = (whom) => new RegExp(`${whom}.*?(http\\S+)`).exec(hadley.said())[1];
  const instructor = await openPlainCockpit(t, hadley.url);
  const ann = await openPlainCockpit(t, hadley.url);
  await until("the links are printed", () => /who watch/.test(hadley.said()));
  const tablet = { viewport: { width: 1024, height: 768 }, hasTouch: true };
  const bob = await openPlainCockpit(t, linkFor("Your tablet"), tablet);
  const { page, reads } = instructor;
  const set = async (name, value) => {
    await page.fill(`aside [name=${name}]`, value);
    await page.keyboard.press("Tab");
  };

  await t.test("the instructor makes a lesson, and a value that is refused is never saved over", async () => {
    await page.waitForSelector("#begin:enabled");
    await bob.reads("#card-title", /No drive is under way/);
    await assertLaidOut(page, "home, empty");
    await page.click("#new-lesson");
    await page.waitForSelector("#save:enabled");
    const { x, y, width, height } = await page.locator("#map").boundingBox();
    await page.check("[value=waypoints]");
    await page.mouse.click(x + width / 2 + 0.08 * height, y + 0.48 * height);
    await set("departure_s", "0.1");
    await page.check("[value=events]");
    await page.mouse.click(x + width / 2 + 0.06 * height, y + 0.5 * height);
    await set("text", "Nearly there");
    await set("briefing", "Drive to the <beacon>.");
    await set("max_time_s", "1");
    await set("corridor_width_m", "-8");
    await page.fill("#name", "First steps");
    await page.click("#save");
    await reads("#outcome", /^Corridor width \(m\) is refused/);
    assert.deepEqual(readdirSync(lessons), []);
    await set("corridor_width_m", "8");
    await page.click("#save");
    await reads("#outcome", /^Saved as .*First steps\.toml$/);
    const saved = readFileSync(join(lessons, "First steps", "First steps.toml"), "utf8");
    assert.match(saved, /departures_s = \[ \[ 1, 0\.1 /);
    await assertLaidOut(page, "editor", { whole: ["html"] });
  });

  await t.test("Ann is briefed while the clock waits, and sets off by keys", async () => {
    await ann.page.reload();
    await ann.page.waitForSelector("#begin:enabled");
    await ann.page.click("#lessons >> text=First steps");
    await ann.page.fill("#trainee", ANN);
    await ann.page.click("#begin");
    await ann.reads("#card", /Ann Ångström · First steps.*the <beacon>\..*Reach the goal.*Take at most 1 s/);
    await ann.reads("#timeline-state", /Paused/);
    await bob.reads("#card-kicker", /Briefing/);
    await assertLaidOut(ann.page, "briefing");
    await ann.page.keyboard.press("Enter");
    await bob.page.waitForSelector("#card", { state: "detached" });
    await ann.page.keyboard.down("ArrowUp");
    await reads("#standing", /another browser has control/);
    await ann.page.keyboard.up("ArrowUp");
  });

  await t.test("meanwhile the instructor corrects the lesson, and saves it again", async () => {
    await set("max_time_s", "600");
    await reads("#outcome", /changes to save/);
    await page.click("#save");
    await reads("#outcome", /^Saved as .*First steps\.toml$/);
    assert.deepEqual(readdirSync(join(lessons, "First steps")).sort(), ["First steps.1.toml", "First steps.toml"]);
    await followPointer(ann.page, keysOf(ann.page));
    await ann.reads("#card", /Fail · 0.*Driving time \(s\) is .*, over 1/);
    await assertLaidOut(ann.page, "result");
  });

  await t.test("Ann tries again, passes, and her debrief opens the replay at a moment", async () => {
    await ann.page.click("text=Try again");
    await ann.reads("#card", /Take at most 600 s/);
    await ann.page.click("#card >> text=Start");
    await followPointer(ann.page, keysOf(ann.page));
    await ann.page.click("#card >> text=Debrief");
    await ann.page.waitForSelector("main:visible #progress");
    await ann.reads("#heading", /Ann Ångström · First steps\s*Pass · 100/);
    assert.deepEqual(await rowsOf(ann.page, "#progress"), [["First steps", "Fail · 0Pass · 100"]]);
    assert.ok(await ann.page.$eval("#track", async (map) => (await map.decode(), map.clientHeight > 300)));
    await assertLaidOut(ann.page, "debrief");

    const entry = ann.page.locator("#timeline button", { hasText: "Nearly there" });
    const moment = await entry.locator("time").textContent();
    await entry.click();
    await ann.reads("#timeline-state", /Replay, paused/);
    await ann.reads("#scrubber .clock", new RegExp(`^${moment} /`));
    await ann.page.click("#end-drive");
    await ann.reads("#card-title", /Pass · 100/);
  });

  await t.test("Bob drives it by touch on the tablet, and gets his debrief", async () => {
    await bob.reads("#card-title", /Pass · 100/);
    await bob.page.tap("#card >> text=Next trainee");
    await bob.page.waitForSelector("#begin:enabled");
    await bob.reads("#chosen", /First steps/);
    await bob.page.keyboard.type(BOB);
    await bob.page.tap("#begin");
    await bob.page.tap("#card >> text=Start");
    assert.equal(await bob.page.isVisible("text=Autopilot"), false);
    await followPointer(bob.page, await thumbOf(bob.page));
    await bob.page.tap("#card >> text=Debrief");
    await bob.reads("#heading", /=<b>Bob<\/b> · First steps\s*Pass · 100/);
  });

  await t.test("the class table has both by name, and so have its report and its CSV", async () => {
    await page.click("#back");
    await page.waitForSelector("#begin:enabled");
    assert.deepEqual(await rowsOf(page, "#class"), [[BOB, "Pass · 100"], [ANN, "Pass · 100 best of 2"]]);
    assert.equal((await rowsOf(page, "#drives")).length, 3);
    await assertLaidOut(page, "home");
    const [report] = await Promise.all([page.waitForEvent("popup"), page.click("#class-report")]);
    await report.waitForSelector("table");
    assert.deepEqual((await rowsOf(report, ".wide")).slice(1, 4).map(([name]) => name), [BOB, ANN, ANN]);
    await report.close();
    const csv = await (await fetch(await page.$eval("#class-csv", ({ href }) => href))).text();
    assert.match(csv, /^"'=<b>Bob<\/b>","First steps",1,"goal",pass,/m);
    assert.ok(readdirSync(hadley.out).every((folder) => folder.endsWith("_First steps")), "no name is in a path");
  });

  await t.test("a report is served by its id alone, runs no script, and is not for watchers", async () => {
    const report = new URL(await page.$eval("#drives [target]", ({ href }) => href));
    const response = await fetch(report);
    assert.match(await response.text(), /<h1>=&#60;b&#62;Bob/);
    assert.match(response.headers.get("content-security-policy"), /^sandbox;/);
    const [folder] = readdirSync(hadley.out);
    for (const name of [`${folder}/report.html`, `..%2F${folder}%2Fsummary.json`, ""]) {
      assert.equal((await fetch(`${hadley.url}reports/${name}`)).status, 404, name);
    }
    assert.equal((await fetch(linkFor("who watch").replace("/?", `${report.pathname}?`))).status, 403);
  });

  await t.test("the instructor quits", async () => {
    const errors = [instructor, ann, bob].flatMap((person) => person.errors);
    assert.deepEqual(errors.filter((error) => !/WebSocket/.test(error)), []);
    await page.click("#quit");
    await reads("#present", /Hadley has quit/);
    assert.deepEqual(await hadley.closed, [0, null]);
  });
});

test("a capture is ended, restarted and reported from its page, which then joins a drive", async (t) => {
  const hadley = await startLive(t, ["capture", "--cockpit", ...settings("start.velocity_m_s=[0,0,0]")]);
  const { page, reads } = await openPlainCockpit(t, hadley.url);
  await Promise.all([page.waitForEvent("load"), page.click("#restart")]);
  await page.click("#end-drive");
  await reads("#card-title", /Ended/);
  const report = await fetch(await page.$eval("#card [target]", ({ href }) => href));
  assert.match(await report.text(), /Force on the fixture/);

  await page.click("#card >> text=Home");
  await page.waitForSelector("#begin:enabled");
  assert.equal((await rowsOf(page, "#drives")).length, 2);
  await page.check("[value=course-1-stopping]");
  await page.fill("#trainee", ANN);
  const rigCommands = [];
  page.on("websocket", (socket) => {
    socket.on("framesent", ({ payload }) => rigCommands.push(...(/rig_\w+/.exec(payload) ?? [])));
  });
  await page.click("#begin");
  await reads("#card", /1\. Stopping.*a sixth of its grip.*Arrive at under 1\.2 m\/s/s);
  await assertLaidOut(page, "course briefing");

  await page.evaluate(() => document.activeElement.blur());
  await page.keyboard.press("Enter");
  await page.keyboard.press("o");
  await until("the rig is told to hold", () => rigCommands.length > 0);
  assert.deepEqual(rigCommands, ["rig_hold"], "Enter at a briefing does not engage the rig");
  await page.goto(`${hadley.url}operator.html`);
  await reads("#title", /^Ann Ångström · 1\. Stopping$/);
});

test("with nobody connected, a lesson is not held for its briefing, and Hadley ends with it", async (t) => {
  const hadley = await startDrive(t, "course-1-stopping", ...settings("duration_s=0.2"));
  assert.deepEqual(await hadley.closed, [0, null]);
  assert.deepEqual(readdirSync(hadley.out).sort(), ["metadata.yaml", "report.html", "run.mcap", "summary.json"]);
});
