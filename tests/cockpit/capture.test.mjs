import assert from "node:assert/strict";
import { test } from "node:test";

import { brightness, openCockpit } from "./browser.mjs";
import { hadley, settings, startLive, until, watch } from "./support.mjs";

test("a person flies the tip over the shaft and snares it, and the recording replays", async (t) => {
  const keys = [
    "start.velocity_m_s=[0,0,0]",
    "start.rate_deg_s=[0,0,0]",
    "start.offset_m=[0,0.04]",
    "start.standoff_m=0.12",
    "sequence.settle_s=0",
    "sequence.pull_s=8",
  ];
  const capture = await startLive(t, ["capture", "--cockpit", ...settings(...keys)]);
  const link = await watch(t, capture.url);
  const { page, errors, reads } = await openCockpit(t, capture.url, { width: 900, height: 700 });
  const fixture = () => link.last("/hadley/capture").fixture.position;

  await reads("#envelope", /outside/);
  const { mean, spread } = await brightness(page, { x: 250, y: 150, width: 350, height: 300 });
  assert.ok(mean > 15 && spread > 10, `mean ${mean}, spread ${spread}`);
  assert.deepEqual(link.personal(), []);

  // In nudges, since a key that is held on a loaded machine may be let go too late.
  const nudge = async (key) => {
    const { x, y, z } = fixture();
    await page.evaluate(async (code) => {
      dispatchEvent(new KeyboardEvent("keydown", { code, key: code }));
      await new Promise((resolve) => setTimeout(resolve, 350));
      dispatchEvent(new KeyboardEvent("keyup", { code, key: code }));
    }, key);
    await until("the tip moves", () => Math.hypot(fixture().x - x, fixture().y - y, fixture().z - z) > 1e-5);
  };
  while (fixture().y > 0.012) await nudge("ArrowLeft");
  while (fixture().z < -0.08) await nudge("KeyW");
  await reads("#banner-title", /In the envelope/);

  await page.keyboard.press("Space");
  await reads("#joints", /LIMP/);
  await reads("#banner-title", /Captured/);
  assert.equal(await page.locator(".wire.taut").count(), 3);
  assert.deepEqual(errors.filter((error) => !/WebSocket/.test(error)), []);

  const summary = await capture.interrupt();
  assert.equal(summary.captured, true);
  assert.equal(link.last("/wrench").header.frame_id, "end_effector");
  const replayed = hadley("replay", capture.recording);
  assert.deepEqual([replayed.matches, replayed.state_hash], [true, summary.state_hash]);
});
