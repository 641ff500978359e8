import assert from "node:assert/strict";
import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { openPage } from "./browser.mjs";
import { recordingOf, sayOnce, speak } from "./speech.mjs";
import { scratchFolder, settings, startLive, until, watch, withWheel } from "./support.mjs";

const SMALL = { viewport: { width: 640, height: 480 } };
const PARKED = settings("driver.kind=human", "duration_s=900", "motion.algorithm=off");

// A drive with a settings folder of its own, and with `variables` in its environment.
async function startWith(t, variables, ...args) {
  const home = scratchFolder(t);
  const { url } = await startLive(t, ["drive", "flat", ...PARKED, ...args], { XDG_CONFIG_HOME: home, ...variables });
  return { url, engine: await watch(t, url), calibration: join(home, "hadley/controls.toml") };
}

// The display of figures has the same controls, and spares the processor the picture.
const open = (t, url, page = "?display=data") => openPage(t, url + page, SMALL);
const given = (engine) => engine.personal().map(({ name }) => name);

test("Xie's two tasks are done by voice", async (t) => {
  const { url, engine } = await startWith(t, {}, "--set", "rover.cold_start=true", "--set", "lidar.enabled=true");
  const { page, errors } = await open(t, url);
  const panel = () => engine.last("/hadley/console");
  const levelling = () => engine.last("/hadley/vehicle").levelling;
  assert.equal(panel().power, "off");

  const startUp = ["power on", "levelling on", "lidar on", "start rover"];
  for (const phrase of startUp) await speak(page, phrase);
  await until("it has started", () => panel().power === "started" && panel().lidar && levelling());

  const underWay = ["speed up", "lidar off", "lidar on", "levelling off"];
  for (const phrase of underWay) await speak(page, phrase);
  await until("it is adjusted as it drives", () => panel().lidar && !levelling() && engine.speed_m_s() > 1);

  assert.match(await sayOnce(page, "what a view"), /^✕/);
  await speak(page, "stop");
  await until("it stands", () => panel().power === "on" && Math.abs(engine.speed_m_s()) < 0.01);
  assert.deepEqual(given(engine), [...startUp, ...underWay, "stop rover"].map((phrase) => phrase.replace(" ", "_")));
  assert.deepEqual(errors, []);
});

test("a browser's gamepad drives, rumbles by the sectors, and brakes when it is unplugged", async (t) => {
  const site = join(scratchFolder(t), "site.xml");
  const crater = '<crater x_m="9" y_m="6" diameter_m="8" freshness="1"/>';
  writeFileSync(site, `<terrain format="1"><craters>${crater}</craters></terrain>`);
  const { url, engine } = await startWith(t, {}, "--set", `terrain.features=${site}`);
  const { page, errors } = await open(t, url);
  const warning = () => page.getAttribute("#sectors svg", "aria-label");
  await until("the sectors show the crater", async () => /danger left, rough/.test(await warning()));
  assert.doesNotMatch(await warning(), /right/);

  await page.evaluate(() => {
    const buttons = Array.from({ length: 17 }, () => ({ pressed: false, value: 0 }));
    const playEffect = async (_, effect) => (globalThis.shaken ??= effect);
    globalThis.pad = { id: "Pad", index: 0, mapping: "standard", connected: true, axes: [0.1, 0], buttons };
    pad.vibrationActuator = { playEffect };
    globalThis.polls = 0;
    navigator.getGamepads = () => ++globalThis.polls && [globalThis.pad];
    dispatchEvent(new Event("gamepadconnected"));
  });
  await until("it is polled", () => page.evaluate(() => polls > 3));
  assert.deepEqual(given(engine), [], "a resting pad must not take over");
  await page.evaluate(() => (pad.axes = [0.575, -1]));
  const vehicle = () => engine.last("/hadley/vehicle");
  await until("it drives", () => vehicle().demanded_speed_m_s === 2 && Math.abs(vehicle().demanded_steer + 0.5) < 1e-6);
  const { strongMagnitude, weakMagnitude } = await page.evaluate(() => shaken);
  assert.ok(strongMagnitude > weakMagnitude + 0.1);

  await page.evaluate(() => (pad.connected = false));
  await until("it brakes", () => engine.personal().at(-1).values[0] === 0);
  await page.evaluate(() => (pad.connected = pad.buttons[1].pressed = true));
  await until("its stop works", () => engine.last("/hadley/console").power === "emergency");
  assert.deepEqual(errors, []);
});

test("a wheel is calibrated on the page, and then drives, pushes and talks to the host's microphone", async (t) => {
  const folder = scratchFolder(t);
  const [wheel, air] = [join(folder, "wheel"), join(folder, "air.raw")];
  const samples = new Int16Array(Uint8Array.from(recordingOf("headlights on").subarray(44)).buffer);
  writeFileSync(air, Float32Array.from(samples, (sample) => sample / 32768));
  const { url, engine, calibration } = await startWith(t, {
    ...withWheel(wheel),
    SDL_AUDIODRIVER: "disk",
    SDL_DISKAUDIOFILEIN: air,
    SDL_DISKAUDIODELAY: "2",
  });
  const { page, errors, reads } = await open(t, url, "calibrate.html");
  await page.waitForSelector("#none");

  const hold = (...readings) => {
    writeFileSync(`${wheel}.new`, readings.join(" "));
    renameSync(`${wheel}.new`, wheel);
  };
  // The page must see each place, and says so only through what it is sent.
  const seen = async (...readings) => {
    hold(...readings);
    const near = (axes) => axes?.every((axis, i) => Math.abs(axis - readings[i]) < 0.01);
    await until(`the page sees ${readings}`, async () => near(await page.evaluate(() => globalThis.axes)));
  };
  await page.evaluate(() => {
    const parse = JSON.parse;
    JSON.parse = (text) => {
      const answer = parse(text);
      globalThis.axes = answer.devices?.[0]?.axes ?? globalThis.axes;
      return answer;
    };
  });
  const sweep = async (channel, ...places) => {
    await page.click(`#${channel} .set`);
    for (const place of places) await seen(...place, -1);
    await page.click("#sweep-done");
  };
  await seen(0, 0, 0, -1);
  await sweep("steer", [-0.5, 0, 0], [0.5, 0, 0], [0, 0, 0]);
  await sweep("throttle", [0, 0, -1], [0, 0, 1]);
  await reads("#throttle .source", /axis 2/);
  hold(0, 0, 1, 5);
  await page.selectOption("#button-5 select", "talk");
  hold(0, 0, 1, -1);
  assert.ok(await page.isDisabled("#limit"));
  await page.click("#check-steer");
  await reads("#notice", /wrong way.*Force is on/);
  assert.match(readFileSync(calibration, "utf8"), /invert_steer = true/);
  assert.deepEqual(given(engine), [], "calibrating must not drive");
  await page.close();

  const handle = () => JSON.parse(engine.last("/hadley/handle").data);
  const voice = () => JSON.parse(engine.last("/hadley/voice")?.data ?? "{}");
  hold(0, 0, 1, 5);
  await until("the host listens", () => voice().listening);
  hold(0, 0, 1, -1);
  await until("the phrase is obeyed", () => voice().command && given(engine).includes("headlights_on"));

  hold(-0.25, 0, -1, -1);
  await until("it drives and centres", () => engine.speed_m_s() > 0.2 && handle().force[1] < -0.05);
  rmSync(wheel);
  await until("it brakes", () => !handle().devices.length && !engine.last("/hadley/vehicle").demanded_speed_m_s);
  assert.deepEqual(errors, []);
});
