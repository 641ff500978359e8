"""A run's folder as a ROS 2 bag, read by the rosbags library, which shares no code with Hadley."""
import dataclasses
import json
import math
import subprocess
import time
import unittest
from collections import Counter

import numpy as np

import rep_check
import robots
from rep_check import placed, time_of
from support import HADLEY, ROOT, ProgramTest, overrides

try:
    from rosbags.interfaces import QosDurability
    from rosbags.rosbag2 import Reader
    from rosbags.typesys import Stores, get_types_from_msg, get_typestore
except ImportError as error:
    raise unittest.SkipTest(str(error))

PACKAGE = ROOT / "examples/ros/hadley_msgs"
SENSORS = {"lidar__enabled": "true", "lidar__model": "vlp-16", "stereo__enabled": "true", "stereo__width": 48,
           "stereo__height": 32, "duration_s": 2}
SLOPE_DEG = 8
TURNING_ON_A_SLOPE = {"terrain__slope_deg": SLOPE_DEG, "driver__script": "[[0,0.4,0.6]]", "rover__start_m": "[7,-4]",
                      "rover__heading_deg": 50}


def definitions():
    """ROS's own, and the package's. None comes from the recording."""
    store = get_typestore(Stores.ROS2_HUMBLE)
    for file in PACKAGE.glob("msg/*.msg"):
        store.register(get_types_from_msg(file.read_text(), f"hadley_msgs/msg/{file.stem}"))
    return store


def plain(value):
    if dataclasses.is_dataclass(value):
        return {name: plain(part) for name, part in vars(value).items()}
    return [plain(item) for item in value] if isinstance(value, list) else value


class BagTest(ProgramTest):
    store = definitions()

    def read(self, folder):
        with Reader(self.folder / folder) as reader:
            messages = [(connection.topic, plain(self.store.deserialize_cdr(data, connection.msgtype)))
                        for connection, _, data in reader.messages()]
            self.counts = Counter({connection.topic: connection.msgcount for connection in reader.connections})
            self.latched = {connection.topic for connection in reader.connections
                            if connection.ext.offered_qos_profiles[0].durability == QosDurability.TRANSIENT_LOCAL}
            self.span_ns = reader.start_time, reader.end_time
        return messages

    def record(self, scenario, **keys):
        """Checks the bag against the REPs, and returns its tree."""
        out = f"run{len(list(self.folder.iterdir()))}"
        self.summary = self.hadley("run", scenario, *overrides(**keys), "--out", out)
        self.messages = self.read(out)
        return rep_check.check(self.messages)

    def on(self, topic):
        return [message for name, message in self.messages if name == topic]


class Frames(BagTest):
    def assert_sees_the_ground(self, tree, slope_deg, prefix=""):
        depth, info = (self.on(f"/{prefix}stereo/{name}")[-1] for name in ("depth", "camera_info"))
        on_ground = np.array(self.on(f"/{prefix}stereo/labels")[-1]["data"]) == 1
        on_ground = on_ground[np.isfinite(depth["data"].view("<f4"))]
        seen = placed(tree, depth, "map", rep_check.depth_points_of(depth, info)[on_ground])
        cloud = self.on(f"/{prefix}points")[-1]
        # The lidar moves while it turns, so only its last firings were made from the pose at the stamp.
        late = cloud["data"].reshape(-1, cloud["point_step"])[:, -4:].copy().view("<f4")[:, 0] > -0.02
        for points, within_m in (seen, 0.002), (placed(tree, cloud, "map")[late], 0.02):
            near = points[np.linalg.norm(points - tree.lookup("map", prefix + "base_link", 2)[:3, 3], axis=1) < 20]
            self.assertGreater(len(near), 100)
            off_m = np.abs(near[:, 2] - near[:, 0] * math.tan(math.radians(slope_deg)))
            self.assertLess(np.quantile(off_m, 0.6), within_m)

    def test_further_cameras_of_each_vehicle(self):
        rear = ("{name='rear',colour=true,width=48,height=32,rate_hz=2,"
                "position_m=[-2,0,1],roll_pitch_yaw_deg=[0,50,180]}")
        tree = self.record("caravan", duration_s=1, cameras=f"[{rear},{{name='wide',width=16,height=16}}]")
        images = self.on("/cameras/rear/image_raw")
        self.assertEqual([(image["encoding"], image["step"]) for image in images], [("rgb8", 144)] * 3)
        self.assertEqual(self.summary["sensors"]["pictures"], 5 * 3)
        depth, info = (self.on(f"/cameras/rear/{name}")[-1] for name in ("depth", "camera_info"))
        seen = placed(tree, depth, "base_link", rep_check.depth_points_of(depth, info))
        self.assertLess(np.median(seen[:, 0]), -2.5)
        self.assertAlmostEqual(np.median(seen[:, 2]), tree.lookup("base_link", "base_footprint", 1)[2, 3], delta=0.1)

    def test_lrv(self):
        tree = self.record("flat", **SENSORS, **TURNING_ON_A_SLOPE)
        self.assert_sees_the_ground(tree, SLOPE_DEG)
        self.assertEqual(tree.chain("imu"), ["imu", "base_link", "odom", "map"])
        final = self.summary["final"]
        np.testing.assert_allclose(tree.lookup("map", "base_link", 2)[:3, 3], [final[f"{x}_m"] for x in "xyz"])
        x_m, _, z_m = tree.lookup("map", "base_footprint", 2)[:3, 3]
        self.assertAlmostEqual(z_m, x_m * math.tan(math.radians(SLOPE_DEG)), delta=0.08)
        believed = self.on("/wheel/odom")[-1]
        place_m = placed(tree, believed, "map", rep_check.vector(believed["pose"]["pose"]["position"]))
        self.assertLess(math.dist(place_m[:2], (final["x_m"], final["y_m"])), 0.3)

    def test_a_caravan(self):
        tree = self.record("caravan", **SENSORS)
        for prefix in "", "helper/", "scout/":
            self.assert_sees_the_ground(tree, 0, prefix)
        self.assertEqual(self.on("/scout/tf")[-1]["transforms"][1:], self.on("/tf")[-1]["transforms"])

    def test_a_urdf_with_its_sensors_on_an_arm(self):
        self.write("rover.urdf", robots.rockers())
        tree = self.record("flat", **SENSORS, **TURNING_ON_A_SLOPE, rover__model="rover.urdf", lidar__link="left",
                           lidar__position_m="[0,0,0.6]")
        self.assert_sees_the_ground(tree, SLOPE_DEG)
        self.assertEqual(tree.chain("lidar"), ["lidar", "left", "body", "base_link", "odom", "map"])

    def test_a_urdf_keeps_its_base_link_below_its_base_footprint(self):
        text = robots.one_axle("ball").replace('"footprint"', '"base_footprint"').replace('"body"', '"base_link"')
        self.write("rover.urdf", text)
        tree = self.record("flat", **SENSORS, rover__model="rover.urdf")
        self.assert_sees_the_ground(tree, 0)
        self.assertEqual(tree.chain("base_link"), ["base_link", "base_footprint", "odom", "map"])

    def test_a_link_gives_up_a_name_that_rep_105_or_a_sensor_needs(self):
        more = "".join(robots.part(name, "base_link", "fixed", xyz=(1, 0.7, 2)) for name in ("odom", "scan", "/mast"))
        text = robots.sideways().replace('"body"', '"base_link"')
        self.write("rover.urdf", text.replace("</robot>", more + "</robot>"))
        tree = self.record("flat", **SENSORS, rover__model="rover.urdf")
        self.assert_sees_the_ground(tree, 0)
        for name in "odom_link", "scan_link", "mast":
            self.assertEqual(tree.parents[name], "base_link_link")

    def test_a_mesh_is_drawn_as_the_shape_round_it(self):
        self.write("wheel.stl", robots.stl(*robots.drum(0.15, 0.1, 24)))
        self.write("rover.urdf", robots.cart(robots.disc_mass(2, 0.15, 0.1) + robots.shape(robots.mesh("wheel.stl"))))
        self.record("flat", duration_s=0.1, rover__model="rover.urdf")
        wheel = rep_check.ElementTree.fromstring(self.on("/robot_description")[0]["data"]).find("link[@name='w0']")
        self.assertAlmostEqual(float(wheel.find("visual/geometry/cylinder").get("radius")), 0.15, delta=0.001)

    def test_the_checker_finds_each_fault(self):
        self.record("flat", **SENSORS)

        def spoil(topic, change):
            messages = [(name, json.loads(json.dumps(message, default=np.ndarray.tolist)) if name == topic else message)
                        for name, message in self.messages]
            change([message for name, message in messages if name == topic][-1])
            return messages

        for problem, topic, change in [
                ("two parents", "/tf", lambda tf: tf["transforms"][1]["header"].update(frame_id="map")),
                ("jumps", "/tf", lambda tf: tf["transforms"][1]["transform"]["translation"].update(y=5)),
                ("off its joint", "/joint_states", lambda state: state.update(position=[1] * len(state["name"]))),
                ("disagrees", "/odom", lambda odom: odom["pose"]["pose"]["position"].update(z=9)),
                ("covariance", "/imu", lambda imu: imu.update(angular_velocity_covariance=[0] * 9)),
                ("does not have", "/points", lambda cloud: cloud["header"].update(frame_id="velodyne")),
                ("number of ranges", "/scan", lambda scan: scan.update(angle_max=math.pi)),
                ("0 for no depth", "/stereo/depth", lambda image: image.update(data=[0] * len(image["data"])))]:
            with self.subTest(problem), self.assertRaisesRegex(AssertionError, problem):
                rep_check.check(spoil(topic, change))


class Scans(BagTest):
    def scan(self, features="", **keys):
        """The last scan's points in the map."""
        self.write("site.xml", f'<terrain format="1">{features}</terrain>')
        tree = self.record("flat", **{"lidar__enabled": "true", "duration_s": 1, "driver__script": "[[0,0,0]]",
                                      "terrain__features": "site.xml", **keys})
        return placed(tree, self.on("/scan")[-1], "map")

    def test_ground_that_the_rover_can_cross_is_clear(self):
        self.scan('<rocks><rock x_m="8" y_m="0" diameter_m="0.5" height_m="0.12"/></rocks>', terrain__slope_deg=10)
        ranges = self.on("/scan")[-1]["ranges"]
        # The rover's antenna hides a few bearings.
        self.assertEqual((np.isposinf(ranges).sum(), np.isnan(ranges).sum()), (716, 4))

    def test_rocks_below_the_lidar_are_where_they_lie(self):
        places = [(9, 3), (-4, 12), (15, -14)]
        rocks = "".join(f'<rock x_m="{x}" y_m="{y}" diameter_m="1.2" height_m="0.7"/>' for x, y in places)
        for mount in {}, {"lidar__roll_pitch_yaw_deg": "[180,5,70]"}:
            points = self.scan(f"<rocks>{rocks}</rocks>", rover__heading_deg=30, **mount)
            apart_m = np.linalg.norm(points[:, None, :2] - np.array(places), axis=2)
            self.assertLess(apart_m.min(axis=1).max(), 0.8)
            self.assertGreater((apart_m < 0.8).sum(axis=0).min(), 2)

    def test_a_steep_bank_is_an_obstacle(self):
        row = " ".join(str(max(0, x - 30) * 0.8) for x in range(41))
        self.write("bank.asc", "ncols 41\nnrows 41\nxllcenter -20\nyllcenter -20\ncellsize 1\n" + f"{row}\n" * 41)
        points = self.scan(terrain__source="dem", terrain__path="bank.asc")
        ahead = points[np.abs(points[:, 1]) < 5]
        self.assertGreater(len(ahead), 80)
        self.assertLess(np.abs(ahead[:, 0] - 10.4).max(), 0.7)

    def test_a_planar_lidar_gives_its_own_ranges(self):
        self.write("planar.toml", "step_deg = 1\nfrom_deg = -100\nto_deg = 80\nnoise_m = 0\nbeams = [[0, 0, 0]]\n")
        points = self.scan(lidar__model="planar.toml", lidar__roll_pitch_yaw_deg="[15,20,0]")
        scan = self.on("/scan")[-1]
        self.assertEqual((scan["header"]["frame_id"], len(scan["ranges"])), ("lidar", 181))
        self.assertTrue(np.isposinf(scan["ranges"][-1]) and len(points) > 60)
        self.assertLess(np.abs(points[:, 2]).max(), 0.005)


class Folders(BagTest):
    def test_the_index_counts_every_message_and_latches_what_rviz_needs(self):
        self.record("flat", duration_s=1)
        self.assertEqual(Counter(topic for topic, _ in self.messages), +self.counts)
        self.assertLessEqual({"/tf_static", "/robot_description", "/hadley/scene"}, self.latched)
        self.assertNotIn("/tf", self.latched)
        self.assertEqual(self.span_ns[0], 0)
        self.assertGreater(self.span_ns[1], 10**9)
        self.assertEqual(json.loads(self.on("/hadley/summary")[0]["data"]), self.summary)

    def test_a_capture_is_a_bag(self):
        self.hadley("capture", "--case", 1, *overrides(duration_s=0.5), "--out", "out")
        self.messages = self.read("out")
        self.assertEqual(Counter(topic for topic, _ in self.messages), +self.counts)
        tree = rep_check.Tree({"/tf": self.on("/tf"), "/tf_static": []})
        place_m = placed(tree, self.on("/wrench")[-1], "map", np.zeros(3))
        np.testing.assert_allclose(place_m, rep_check.vector(self.on("/hadley/capture")[-1]["tip"]["position"]))

    def test_a_killed_run_is_a_bag(self):
        run = subprocess.Popen([HADLEY, "run", "flat", "--realtime", "--set", "duration_s=600", "--out", "out"],
                               cwd=self.folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.addCleanup(run.wait)
        self.addCleanup(run.kill)
        index = self.folder / "out/metadata.yaml"
        while run.poll() is None and not (index.exists() and "nanoseconds: 0" not in index.read_text()):
            time.sleep(0.02)
        run.kill()
        run.wait()
        self.messages = self.read("out")
        self.assertGreaterEqual(len(self.on("/odom")), max(1, self.counts["/odom"]))
        rep_check.check(self.messages)
        self.assertFalse(self.hadley("report", "out", "--out", "killed.html")["complete"])

    def test_so_is_a_run_that_filled_the_disk(self):
        result = self.call("run", "bumps", "--set", "duration_s=20", "--out", "out", room=700_000)
        self.assertEqual(result.returncode, 1)
        self.messages = self.read("out")
        self.assertEqual(len(self.on("/odom")), self.counts["/odom"])
        self.assertGreater(time_of(self.on("/odom")[-1]), 0)

    def test_a_trajectory_is_exported_as_a_tum_file(self):
        self.record("flat", duration_s=1, **TURNING_ON_A_SLOPE)
        for topic in "/odom", "/wheel/odom":
            self.assertEqual(self.hadley("export", "run0", "--topic", topic, "--out", "poses.tum")["rows"], 51)
            poses = [(time_of(message), message["pose"]["pose"]) for message in self.on(topic)]
            wanted = [[time_s, *(pose["position"][axis] for axis in "xyz"),
                       *(pose["orientation"][axis] for axis in "xyzw")] for time_s, pose in poses]
            self.assertEqual(np.loadtxt(self.folder / "poses.tum").tolist(), wanted)
        self.assert_refused(["export", "run0", "--topic", "/imu", "--out", "imu.tum"], "/imu", "pose")
        self.assertFalse((self.folder / "imu.tum").exists())
