import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { openPlainCockpit } from "./browser.mjs";
import { assertLaidOut } from "./layout.mjs";
import { HADLEY, hadley, scratchFolder, until, watch, withWheel } from "./support.mjs";

test("a participant of the console template is timed, and the drive ends at its goal", async (t) => {
  let child;
  t.after(() => child.kill("SIGTERM"));
  const folder = scratchFolder(t);
  const template = readFileSync(new URL("../../examples/studies/console.toml", import.meta.url), "utf8");
  const brief = template
    .replace('"mare"', '"flat"')
    .replace("[80, 0]", '[3, 0]\nmotion.algorithm = "off"\nlidar.record_hz = 0')
    .replaceAll("above = 15", "above = 0.2")
    .replace("[[practice]]", "");
  writeFileSync(join(folder, "console.toml"), brief);
  const out = join(folder, "out");
  const toDrive = ["--", "--port", "0", "--no-browser"];
  child = spawn(HADLEY, ["experiment", join(folder, "console.toml"), "--out", out, ...toDrive]);
  const closed = once(child, "close");
  child.stdin.end("7\n");
  let said = "";
  child.stderr.on("data", (data) => (said += data));
  const client = await watch(t, await until("it prints its URL", () => /http:\/\/127\.0\.0\.1:\d+\//.exec(said)?.[0]));
  // So no page shows "Restart" or "Home", which would end the trial and put another in its folder.
  assert.equal(client.offers("/hadley/start"), false);

  const give = async (command) => {
    const count = client.personal().length;
    client.command(command);
    return (await until(`${command.name} is obeyed`, () => client.personal()[count])).header.stamp;
  };
  const seconds = (from, to) => to.sec - from.sec + (to.nanosec - from.nanosec) / 1e9;
  const powered = await give({ name: "power_on" });
  await give({ name: "lidar_on" });
  await give({ name: "levelling_on" });
  const started = await give({ name: "start_rover" });
  client.command({ name: "autopilot_on" });
  client.command({ name: "go_to", x_m: 3, y_m: 0 });
  const message = () => client.all("/hadley/event").find(({ name }) => name === "message");
  await until("the message comes", () => message() ?? client.command({ name: "drive", speed_m_s: 0.5, steer: 0 }));
  client.command({ name: "drive", speed_m_s: 0, steer: 0 });
  await until("it brakes", () => client.personal().at(-1).values[0] === 0);
  await give({ name: "tune_levelling", gain: 1.5 });
  const done = await give({ name: "lidar_on" });
  const driving = setInterval(() => client.command({ name: "drive", speed_m_s: 2, steer: 0 }), 100);
  t.after(() => clearInterval(driving));
  assert.deepEqual(await closed, [0, null], said);

  const drive = join(out, "P01/1-buttons");
  const score = hadley("report", drive, "--out", join(folder, "page.html"));
  assert.ok(Math.abs(score.task_start_up_s - seconds(powered, started)) < 1e-6);
  assert.ok(Math.abs(score.task_on_the_move_s - seconds(message().header.stamp, done)) < 1e-6);
  assert.equal(score.autopilot_share, 0, "a trial has no autopilot");
  const summary = JSON.parse(readFileSync(join(drive, "summary.json"), "utf8"));
  assert.ok(summary.outcome === "goal" && summary.final.x_m < 2.1);
  assert.equal(JSON.parse(readFileSync(join(drive, "trial.json"), "utf8")).answers[0].answer, 7);
});

const STUDY = `scenario = "flat"
participants = 2
instructions = "Drive <gently>."
set = { duration_s = 3000, driver.kind = "human", motion.algorithm = "off" }
[conditions.first]
instructions = "Use the keys."
[[questions]]
name = "ease"
text = "How easy was it?"
scale = [1, 10]
ends = ["very hard", "very easy"]
[[questions]]
name = "share"
text = "How much did you see?"
scale = [0, 100]
[[questions]]
name = "remarks"
text = "Anything else?"
`;

function studyArguments(t, text) {
  const folder = scratchFolder(t);
  writeFileSync(join(folder, "study.toml"), text);
  const out = join(folder, "out");
  const toDrive = ["--", "--port", "0", "--no-browser"];
  return { folder, out, args: ["experiment", join(folder, "study.toml"), "--out", out, ...toDrive] };
}

test("a participant reads the instructions and answers the questions on their own screen", async (t) => {
  let child;
  t.after(() => child.kill("SIGTERM"));
  const { out, args } = studyArguments(t, STUDY);
  child = spawn(HADLEY, args);
  const closed = once(child, "close");
  let said = "";
  child.stderr.on("data", (data) => (said += data));
  const url = await until("it prints its URL", () => /http:\/\/127\.0\.0\.1:\d+\//.exec(said)?.[0]);
  const { page, reads } = await openPlainCockpit(t, url);
  await reads("#card", /Drive <gently>\.\sUse the keys\./);
  await page.click("#card >> text=Start");
  assert.equal(await page.locator("#restart, #to-home").count(), 0);
  await page.click("#end-drive");
  await page.click("text=End it");

  await reads("#card", /Question 1 of 3How easy was it\?.*10: very easy/);
  await assertLaidOut(page, "question");
  await page.click("#card >> text='7'");
  await page.fill("#card input", "101");
  await page.click("#card >> text=Next");
  await reads("#card-refusal", /no number from 0 to 100/);
  await page.fill("#card input", "62,5");
  await page.click("#card >> text=Next");
  await page.waitForSelector("#card textarea");
  await page.reload();
  await page.locator("#card textarea").pressSequentially("0 was hard");
  await page.click("#card >> text=Next");
  await reads("#card-title", /Thank you/);
  assert.deepEqual(await closed, [0, null], said);
  const { answers } = JSON.parse(readFileSync(join(out, "P01/1-first/trial.json"), "utf8"));
  assert.deepEqual(answers.map(({ answer }) => answer), [7, 62.5, "0 was hard"]);
});

test("a trial of a handle's force starts only with a handle that pushes", (t) => {
  const study = `scenario = "flat"
participants = 2
set = { duration_s = 0.1, driver.kind = "human", motion.algorithm = "off" }
[conditions.vision]
set.handle.law = "off"
[conditions.force]
set.handle.law = "guide"`;
  const { folder, out, args } = studyArguments(t, study);
  const wheel = join(folder, "wheel");
  const env = { ...process.env, ...withWheel(wheel), XDG_CONFIG_HOME: folder };
  const sit = () => spawnSync(HADLEY, args, { env, encoding: "utf8" });
  assert.match(sit().stderr, /needs a handle at this computer/);
  assert.equal(existsSync(join(out, "P01")), false);

  writeFileSync(wheel, "0 0 0 0");
  assert.equal(sit().status, 0);
  const [, name] = /needs a handle that pushes, and (.*) does not: calibrate its force/.exec(sit().stderr);
  mkdirSync(join(folder, "hadley"));
  writeFileSync(join(folder, "hadley/controls.toml"), `[[handles]]\nname = "${name}"\nmotor.limit = 0.3\n`);
  assert.equal(sit().status, 0);
  assert.equal(existsSync(join(out, "P01/2-force/run.mcap")), true);
});
