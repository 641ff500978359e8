import assert from "node:assert/strict";
import { test } from "node:test";

import { openCockpit } from "./browser.mjs";
import { settings, startDrive, until, watch } from "./support.mjs";

test("a SHREW is posed, coupled and inched from the keys, in whichever seat", async (t) => {
  const others = `others=[{name="pup",rover={model="shrew",start_m=[-1.2,0]},driver={kind="human"}}]`;
  const keys = [others, "driver.kind=human", "duration_s=3600", "motion.algorithm=off"];
  const { url } = await startDrive(t, "inchworm", ...settings(...keys));
  const { last } = await watch(t, url);
  const { page, errors, reads } = await openCockpit(t, `${url}?vehicle=pup`);
  await reads("#pose", /standard/);

  await page.keyboard.press("i");
  await reads("#gait", /inchworm/);
  await page.keyboard.press("j");
  await reads("#hitch", /coupled/);
  await page.keyboard.press("j");
  await reads("#hitch", /off/);
  await page.keyboard.press("2");
  await until("the pup crabs", () => last("/pup/hadley/articulation").yaw_rad.every((yaw_rad) => yaw_rad > 0.3));
  assert.equal(last("/hadley/articulation").pose, "standard");
  assert.deepEqual(errors, []);
});
