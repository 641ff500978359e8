import assert from "node:assert/strict";
import { test } from "node:test";

import { near, settings, startDrive, until, watch } from "./support.mjs";

test("an outside reader gets scans, pictures and noisy motion over the live link", async (t) => {
  const keys = ["lidar.enabled=true", "stereo.enabled=true", "stereo.width=256", "stereo.height=160"];
  keys.push("driver.script=[[0,0,0]]", "duration_s=600", "world.sun_azimuth_elevation_deg=[90,30]");
  const drive = await startDrive(t, "flat", ...settings(...keys));
  const link = await watch(t, drive.url);
  const heard = (topic) => until(`${topic} is heard`, () => link.last(topic));

  const cloud = await heard("/points");
  assert.equal(cloud.header.frame_id, "lidar");
  assert.equal(cloud.data.length, cloud.width * cloud.point_step);
  const bytes = Buffer.from(cloud.data);
  const at = Object.fromEntries(cloud.fields.map(({ name, offset }) => [name, offset]));
  const lowest = [];
  for (let start = 0; start < bytes.length; start += cloud.point_step) {
    const [x, y, z, time] = ["x", "y", "z", "time"].map((name) => bytes.readFloatLE(start + at[name]));
    assert.ok(time >= -0.1001 && time < 0);
    if (bytes.readUInt16LE(start + at.ring) === 0 && x > 0) lowest.push({ z, drop: -z / Math.hypot(x, y) });
  }
  const middle = lowest.sort((a, b) => a.z - b.z)[lowest.length >> 1];
  near(middle.drop, Math.tan((25 * Math.PI) / 180), 0.002);
  near(middle.z, -1.3 - link.last("/odom").pose.pose.position.z, 0.01);

  const [image, depth] = [await heard("/stereo/right/image_rect"), await heard("/stereo/depth")];
  assert.deepEqual([image.encoding, image.width, image.data.length], ["mono8", 256, 256 * 160]);
  assert.deepEqual([depth.encoding, depth.step, depth.header.frame_id], ["32FC1", 1024, "stereo_optical"]);
  const { k, p, roi } = await heard("/stereo/right/camera_info");
  near(k[0], 128, 1e-9);
  near(p[3], -128 * 0.3, 1e-9);
  assert.equal(roi.do_rectify, false);

  const imu = await heard("/imu/data_raw");
  near(imu.linear_acceleration.z, 1.62, 0.08);
  near(imu.linear_acceleration_covariance[4], 1e-4, 1e-9);
  assert.equal(imu.orientation_covariance[0], -1);
  const fixed = (await heard("/tf_static")).transforms.map(({ child_frame_id }) => child_frame_id);
  for (const frame of ["imu", "lidar", "scan", "stereo_optical"]) assert.ok(fixed.includes(frame), frame);
  assert.equal((await heard("/scan")).ranges.length, 720);
  near((await heard("/wheel/odom")).pose.pose.position.x, 0, 0.01);
  const { to_sun } = JSON.parse(link.last("/hadley/scene").data);
  near(to_sun[0], Math.sqrt(0.75), 1e-9);
  near(to_sun[2], 0.5, 1e-9);
  assert.ok((await drive.interrupt()).sensors.scans > 0);
});
