// What the picture is made of, in Chromium, on one rough map.
import assert from "node:assert/strict";
import { test } from "node:test";

import { inView, openCockpit, openPicture } from "./browser.mjs";
import { near, settings, startDrive, until, watch } from "./support.mjs";

// In the picture's worker: the height of every vertex that is drawn at each point, as the GPU is given it.
function vertexHeights(points) {
  const { root } = self.hadley.world.ground;
  const found = points.map(() => new Set());
  root.traverseVisible(({ geometry, matrixWorld }) => {
    if (!geometry) return;
    const corner = root.position.clone().setFromMatrixPosition(matrixWorld).sub(root.parent.position);
    const xyz = geometry.attributes.position.array;
    for (const i of new Set(geometry.index.array.subarray(0, geometry.drawRange.count))) {
      points.forEach(([x, y], n) => {
        if (corner.x + xyz[3 * i] === x && corner.y + xyz[3 * i + 1] === y) found[n].add(corner.z + xyz[3 * i + 2]);
      });
    }
  });
  return found.map((heights) => [...heights]);
}

test("the picture", async (t) => {
  const keys = ["driver.kind=human", "rover.start_m=[61.3,-42.7]", "motion.algorithm=off", "duration_s=3000"];
  const { url } = await startDrive(t, "mare", ...settings(...keys));
  const { page, errors } = await openCockpit(t, `${url}?quality=high&display=sara`, { width: 640, height: 320 });
  const nextFrame = async () => {
    const frames = await inView(page, () => self.hadley.frames);
    await until("it draws", () => inView(page, (before) => self.hadley.frames > before, frames));
    return inView(page, () => ({ ...self.hadley.renderer.info.render, ...self.hadley.renderer.info.memory }));
  };
  const withinBudget = async (what) => {
    const { calls, triangles } = await nextFrame();
    t.diagnostic(`${what}: ${calls} calls, ${triangles} triangles`);
    assert.ok(calls > 20 && calls <= 300 && triangles <= 1_500_000, what);
  };

  await t.test("SARA's five panes and every camera keep within the budget", async () => {
    await withinBudget("sara");
    await openPicture(page, `${url}?quality=high&display=driver`);
    for (const camera of ["driver", "chase", "orbit"]) {
      await until("it has changed", () => inView(page, (name) => self.hadley.cameras.look.camera === name, camera));
      await withinBudget(camera);
      await page.keyboard.press("c");
    }
  });

  await t.test("its ground is the wheels' own, within a millimetre out to 30 m", async (t) => {
    const link = await watch(t, url);
    const points = [[64.125, -41.375], [43.875, -19.125], [91.125, -42.625], [61.375, -72.625]];
    for (const [n, drawn] of (await inView(page, vertexHeights, points)).entries()) {
      const [x_m, y_m] = points[n];
      const served = await link.call("/hadley/terrain/heights", { x_m, y_m, cell_m: 0.125, columns: 1, rows: 1 });
      assert.equal(drawn.length, 1);
      near(drawn[0], served.base_m, 1e-3);
    }
  });

  // The rover is carried round a circle, since driving so far takes 40 minutes.
  await t.test("nothing grows over 5 km", async () => {
    await openPicture(page, `${url}?quality=low&display=driver`);
    const laps = [];
    for (let hop = 0; hop < 24; ++hop) {
      const place_m = [Math.cos, Math.sin].map((wave) => 220 * wave((Math.PI * hop) / 3));
      await inView(page, ([x, y]) => {
        const [rover] = self.hadley.world.rovers;
        rover.moveTo = () => rover.root.position.set(x, y, self.hadley.world.ground.height_m(x, y));
      }, place_m);
      await until("all follows", () => inView(page, (x) => self.hadley.world.rocks.root.position.x === x, place_m[0]));
      const counts = await nextFrame();
      if (hop % 6 === 5) laps.push(counts);
    }
    for (const key of ["calls", "triangles", "geometries", "textures"]) assert.equal(laps[3][key], laps[1][key], key);
  });

  assert.deepEqual(errors, []);
});
