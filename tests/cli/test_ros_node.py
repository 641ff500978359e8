"""The ROS 2 node, as a client on the other DDS library sees it."""
import json
import math
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import rep_check
from ros_client import PUBLICATIONS, SERVICES, STANDARD, SUBSCRIPTIONS, Client
from support import HADLEY, ROOT, ProgramTest, overrides

DOMAIN = 20 + os.getpid() % 50
ODOMETRY, TWIST, STAMPED = "nav_msgs/msg/Odometry", "geometry_msgs/msg/Twist", "geometry_msgs/msg/TwistStamped"
TEXT, JOINTS, GRAPH = "std_msgs/msg/String", "sensor_msgs/msg/JointState", "rmw_dds_common/msg/ParticipantEntitiesInfo"
STOPPED, PLAYING, PAUSED, QUITTING = range(4)
UNSUPPORTED, OK, NOT_FOUND, _, FAILED = range(5)
SMALL_CAMERAS = overrides(stereo__width=160, stereo__height=120, stereo__rate_hz=2)
NO_SENSORS = overrides(lidar__enabled="false", stereo__enabled="false")


def xy_of(pose):
    return np.array([pose["position"]["x"], pose["position"]["y"]])


def yaw_of(pose):
    x, y, z, w = (pose["orientation"][axis] for axis in "xyzw")
    return math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))


def twist_towards(goal_m, pose, scan):
    """Heads for the goal, but swerves from the nearest obstacle that lies in its way."""
    to_goal_m = goal_m - xy_of(pose)
    turn_rad = math.remainder(math.atan2(to_goal_m[1], to_goal_m[0]) - yaw_of(pose), math.tau)
    near = [(x, y) for x, y, _ in rep_check.points_of(scan) if 0 < x < 8 and abs(y) < 2.2]
    if near:
        _, y = min(near)
        turn_rad = 0 if abs(y) > 1.6 else -math.copysign(1, y)
    return {"linear": {"x": 1.5}, "angular": {"z": float(np.clip(turn_rad, -0.25, 0.25))}}


class NodeTest(ProgramTest):
    def start(self, *args, **client):
        self.process = subprocess.Popen([HADLEY, *map(str, args), "--ros", "--json"], cwd=self.folder, text=True,
                                        stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                                        env=os.environ | {"ROS_DOMAIN_ID": str(DOMAIN)})
        self.addCleanup(self.process.communicate)
        self.addCleanup(self.process.kill)
        said = ""
        while f"domain {DOMAIN}, this computer only" not in said:
            said += (line := self.process.stderr.readline())
            if "without Fast DDS" in line:
                self.skipTest(line)
            self.assertTrue(line, said)
        self.client = Client(DOMAIN, **client)
        self.addCleanup(lambda: self.client.close())
        return self.client

    def finish(self):
        self.assertEqual(self.result("set_simulation_state", state={"state": QUITTING}), OK)
        return self.summary()

    def summary(self):
        return json.loads(self.process.stdout.read())

    def result(self, service, **fields):
        return self.client.call(service, **fields)["result"]["result"]

    def step(self, steps):
        self.assertEqual(self.result("step_simulation", steps=steps), OK)

    def state(self, entity="rover"):
        return self.client.call("get_entity_state", entity=entity)["state"]

    def graph(self):
        """Waits for the node, and for all the endpoints that it lists."""
        infos = self.client.subscribe("ros_discovery_info", GRAPH, latched=True)
        self.client.advertise("ros_discovery_info", GRAPH, latched=True)(gid={"data": [1] * 16})
        node = self.client.wait(lambda: [node for info in infos for node in info["node_entities_info_seq"]])[-1]

        def found(kind, key):
            listed = {gid["data"][:16] for gid in node[key]}
            known = [endpoint for endpoint in self.client.endpoints[kind] if endpoint["guid"] in listed]
            return len(known) == len(listed) and known
        return node, *(self.client.wait(lambda: found(*each))
                       for each in ((PUBLICATIONS, "writer_gid_seq"), (SUBSCRIPTIONS, "reader_gid_seq")))

    def subscribe_to_all(self):
        """To the standard topics, in a run that stands at its start. Returns once each has a message."""
        topics = {each["topic"][2:]: each for each in self.graph()[1]
                  if each["topic"].startswith("rt/") and each["type"] in STANDARD}
        for topic in "/rosout", "/hadley/summary":
            del topics[topic]
        for topic, endpoint in topics.items():
            self.client.subscribe(topic, endpoint["type"], latched=endpoint["latched"])
        self.client.wait(lambda: all(self.client.messages[topic] for topic in topics))
        return {topic: self.client.messages[topic] for topic in topics}


class Graph(NodeTest):
    def check_node(self, distro):
        client = self.start("run", "flat", *NO_SENSORS, distro=distro)
        node, writers, readers = self.graph()
        self.assertEqual((node["node_namespace"], node["node_name"]), ("/", "hadley"))
        self.assertLessEqual({f"rq/{name}Request" for name in SERVICES} | {"rt/cmd_vel", "rt/goal_pose"},
                             {reader["topic"] for reader in readers})
        self.assertLessEqual({f"rr/{name}Reply" for name in SERVICES}, {writer["topic"] for writer in writers})
        self.assertNotIn("rt/cmd_vel", {writer["topic"] for writer in writers})
        self.assertTrue(all(writer["reliable"] for writer in writers))
        self.assertEqual({each["topic"] for each in writers if each["latched"] and "hadley" not in each["topic"]},
                         {"rt/tf_static", "rt/robot_description", "rt/rosout"})
        return client, writers + readers

    def test_humble_finds_the_node(self):
        self.check_node("humble")

    def test_jazzy_finds_the_node_with_its_own_type_hashes(self):
        client, endpoints = self.check_node("jazzy")
        for endpoint in endpoints:
            known = endpoint["type"] in STANDARD
            wanted = client.types.store.hash_rihs01(endpoint["type"]) if known else "RIHS01_[0-9a-f]{64}"
            self.assertRegex(endpoint["user_data"], f"^typehash={wanted};$", endpoint["topic"])

    def test_so_does_a_tool_that_only_listens(self):
        infos = self.start("run", "flat", *NO_SENSORS).subscribe("ros_discovery_info", GRAPH, latched=True)
        node, = self.client.wait(lambda: infos and infos[-1]["node_entities_info_seq"])
        self.assertEqual(node["node_name"], "hadley")

    def test_it_has_sockets_only_on_loopback_and_renders_only_for_subscribers(self):
        client = self.start("drive", "flat", "--no-browser", "--port", 0, "--out", "out")
        odometry = client.subscribe("/odom", ODOMETRY, reliable=False)
        client.wait(lambda: odometry and rep_check.time_of(odometry[-1]) > 1)
        own = {link.readlink().name for link in Path(f"/proc/{self.process.pid}/fd").iterdir() if link.exists()}
        sockets = [line.split() for table in Path("/proc/net").glob("[tu][cd]p*")
                   for line in table.read_text().splitlines()[1:]]
        self.assertEqual({each[1].split(":")[0] for each in sockets if f"socket:[{each[9]}]" in own}, {"0100007F"})
        self.assertNotIn("sensors", self.finish())

    def test_bad_options_are_refused(self):
        self.assert_refused(["run", "flat", "--ros-tf", "truth"], "--ros")
        for domain in "233", "-1", "seven":
            result = subprocess.run([HADLEY, "run", "flat", "--ros"], capture_output=True, text=True,
                                    env=os.environ | {"ROS_DOMAIN_ID": domain})
            self.assertEqual(result.returncode, 2)
            self.assertRegex(result.stderr, f"ROS_DOMAIN_ID is '{domain}'|without Fast DDS")


class Frames(NodeTest):
    def check_tree(self, scenario, *args):
        client = self.start("run", scenario, *SMALL_CAMERAS, *args)
        topics = self.subscribe_to_all()
        client.advertise("/cmd_vel", TWIST, 2)
        self.step(600)
        client.wait(lambda: all(rep_check.time_of(each[-1]) >= 0.5 for each in topics.values() if "header" in each[-1]))
        client.wait(lambda: topics["/clock"][-1]["clock"]["nanosec"] == 600_000_000)
        return topics, rep_check.check((topic, message) for topic, each in topics.items() for message in each)

    def assert_on_the_ground(self, topics, tree, frame):
        for topic in (topic for topic in topics if topic.endswith("/points")):
            heights_m = rep_check.placed(tree, topics[topic][-2], frame)[:, 2]
            self.assertLess(abs(np.median(heights_m)), 0.1, topic)

    def test_the_lrv_has_every_standard_topic_and_leaves_map_to_the_localiser(self):
        topics, tree = self.check_tree("flat")
        self.assertLessEqual({"/clock", "/tf", "/tf_static", "/robot_description", "/joint_states", "/imu/data_raw",
                              "/odom", "/ground_truth", "/points", "/scan", "/stereo/depth", "/stereo/camera_info",
                              "/stereo/left/image_rect", "/stereo/left/camera_info"}, set(topics))
        self.assertEqual(tree.chain("lidar")[-1], "odom")
        self.assert_on_the_ground(topics, tree, "odom")
        # In lockstep nothing is missed, and nothing comes twice once the run is under way.
        self.assertEqual([time_s for time_s in map(rep_check.time_of, topics["/points"]) if time_s > 0][:5],
                         [0.1, 0.2, 0.3, 0.4, 0.5])

    def test_a_urdf_rover_has_the_truth_on_request(self):
        model = self.folder / "robot.urdf"
        self.hadley("rover", "export", "rocker-bogie", "--out", model)
        topics, tree = self.check_tree("flat", "--ros-tf", "truth",
                                       *overrides(rover__model=model, rover__start_m=[7, 3]))
        self.assertEqual(tree.chain("lidar")[-2:], ["odom", "map"])
        self.assert_on_the_ground(topics, tree, "map")

    def test_a_caravan_shares_one_tree(self):
        topics, tree = self.check_tree("caravan", "--ros-tf", "truth")
        self.assertEqual(len([topic for topic in topics if topic.endswith("/odom") and "wheel" not in topic]), 3)
        self.assert_on_the_ground(topics, tree, "map")


class Driving(NodeTest):
    def drive_round_a_rock(self, *args, stamped):
        rock_m, goal_m = np.array([8, -0.5]), np.array([16, 0])
        rock = self.write("rock.xml", f'<terrain format="1"><rocks><rock x_m="{rock_m[0]}" y_m="{rock_m[1]}" '
                                      'diameter_m="1" height_m="0.8"/></rocks></terrain>')
        lidar = self.write("lidar.toml", f"step_deg = 1\nbeams = {[[-1.5 * beam, 0, 0] for beam in range(2, 18)]}")
        client = self.start("run", "flat", *args, *overrides(terrain__features=rock, lidar__model=lidar, duration_s=300,
                                                             stereo__enabled="false"))
        publish = client.advertise("/cmd_vel", STAMPED if stamped else TWIST, 2)
        scans, odometry = client.subscribe("/scan", "sensor_msgs/msg/LaserScan"), client.subscribe("/odom", ODOMETRY)
        awaited = [odometry] if "--realtime" in args else [odometry, scans]
        client.wait(lambda: scans and odometry)
        nearest_m = math.inf
        while np.linalg.norm(xy_of(pose := odometry[-1]["pose"]["pose"]) - goal_m) > 1:
            time_s = rep_check.time_of(odometry[-1])
            self.assertLess(time_s, 60)
            twist = twist_towards(goal_m, pose, scans[-1])
            publish(**{"twist": twist} if stamped else twist)
            nearest_m = min(nearest_m, np.linalg.norm(xy_of(pose) - rock_m))
            client.wait(lambda: all(rep_check.time_of(each[-1]) > time_s + 0.19 for each in awaited))
        self.assertLess(np.linalg.norm(xy_of(self.state()["pose"]) - goal_m), 2)
        self.assertGreater(nearest_m, 1.5)
        return self.finish()

    def test_a_client_reaches_a_goal_on_lidar_and_odometry_in_lockstep_with_the_same_bits_each_time(self):
        first = self.drive_round_a_rock("--out", "first", *overrides(driver__step_s=0.2), stamped=False)
        self.client.close()
        self.assertEqual(self.drive_round_a_rock(*overrides(driver__step_s=0.2), stamped=True)["state_hash"],
                         first["state_hash"])
        self.assertTrue(self.hadley("replay", "first/run.mcap")["matches"])

    def test_and_in_real_time(self):
        self.drive_round_a_rock("--realtime", stamped=True)

    def test_a_goal_in_odom_sends_the_autopilot_there(self):
        client = self.start("run", "flat", *NO_SENSORS, *overrides(rover__start_m=[20, 10], rover__heading_deg=90))
        self.step(20)
        client.advertise("/goal_pose", "geometry_msgs/msg/PoseStamped", 2)(
            header={"frame_id": "odom"}, pose={"position": {"x": 8}})
        while self.result("step_simulation", steps=5000) == OK:
            pass
        summary = self.summary()
        self.assertEqual(summary["outcome"], "goal")
        self.assertLess(math.dist([summary["final"]["x_m"], summary["final"]["y_m"]], [20, 18]), 1.1)

    def test_joints_are_commanded_by_name_and_recorded(self):
        client = self.start("run", "flat", "--out", "out", *NO_SENSORS, *overrides(driver__step_s=2))
        states = client.subscribe("/joint_states", JOINTS)
        names = client.wait(lambda: states)[0]["name"]
        wheels, steers = ([name for name in names if word in name] for word in ("wheel", "steer"))
        publish = client.advertise("/joint_commands", JOINTS, 2)
        publish(name=wheels + steers[:1], velocity=[2] * 4 + [math.nan], position=[math.nan] * 4 + [0.1])
        publish(name=steers[:1] + wheels, velocity=[2] * 4, position=[0.1])
        client.wait(lambda: rep_check.time_of(states[-1]) == 4)
        last = states[-1]
        np.testing.assert_allclose([last["velocity"][names.index(name)] for name in wheels], 2, atol=0.1)
        np.testing.assert_allclose([last["position"][names.index(name)] for name in steers], [0.1, 0, 0, 0], atol=0.01)
        self.finish()
        self.assertTrue(self.hadley("replay", "out/run.mcap")["matches"])

    def test_no_command_is_lost_with_its_datagram(self):
        client = self.start("run", "flat", *NO_SENSORS, *overrides(driver__step_s=0.1), lost_per_mille=50)
        odometry, publish = client.subscribe("/odom", ODOMETRY), client.advertise("/cmd_vel", TWIST, 2)
        client.wait(lambda: odometry)
        for _ in range(90):
            publish(linear={"x": 1})
        client.wait(lambda: rep_check.time_of(odometry[-1]) == 9)
        self.assertAlmostEqual(self.finish()["sim_s"], 9, delta=0.002)

    def test_a_step_waits_for_every_external_driver(self):
        client = self.start("run", "flat", *NO_SENSORS, *overrides(
            driver__step_s=1, others='[{name="second", rover={start_m=[0, 9]}, driver={kind="external", step_s=1}}]'))
        odometry = client.subscribe("/second/odom", ODOMETRY)
        first, second = client.advertise("/cmd_vel", TWIST, 2), client.advertise("/second/cmd_vel", STAMPED, 2)
        client.wait(lambda: odometry)
        for time_s in 1, 2, 3:
            first(linear={"x": 1})
            second(twist={"linear": {"x": -1}})
            client.wait(lambda: rep_check.time_of(odometry[-1]) >= time_s)
        self.assertGreater(xy_of(self.state()["pose"])[0], 1)
        self.assertLess(xy_of(self.state("second")["pose"])[0], -1)
        self.assertAlmostEqual(self.finish()["sim_s"], 3, delta=0.002)

    def test_commands_lapse_obey_a_stop_and_are_refused_if_malformed(self):
        client = self.start("run", "flat", *NO_SENSORS, *overrides(duration_s=100))
        self.assertEqual(self.result("set_simulation_state", state={"state": PAUSED}), OK)
        log = client.subscribe("/rosout", "rcl_interfaces/msg/Log", latched=True)
        twist, joints = client.advertise("/cmd_vel", TWIST, 2), client.advertise("/joint_commands", JOINTS, 2)
        text = client.advertise("/hadley/command_json", TEXT, 2)
        goal = client.advertise("/goal_pose", "geometry_msgs/msg/PoseStamped", 2)
        for publish, fields, cause in [
                (twist, {"linear": {"x": 1, "z": math.nan}}, "not finite"),
                (twist, {"linear": {"x": 1e300}}, "from -100 to 100"),
                (joints, {"name": ["\x1b[2Jwheel"], "velocity": [1]}, "no joint '?[2Jwheel'"),
                (joints, {"name": ["front_left_wheel"], "effort": [1]}, "needs a velocity"),
                (joints, {"name": ["front_left_wheel"], "velocity": [math.inf]}, "rate_rad_s"),
                (joints, {"velocity": [0] * 100_000}, "up to 65536 bytes"),
                (goal, {"header": {"frame_id": "utm"}}, "frame 'utm'"),
                (goal, {"pose": {"position": {"x": 1e6}}}, "off the map"),
                (text, {"data": '{"name": "rig_engage"}'}, "not taken from ROS")]:
            publish(**fields)
            client.wait(lambda: any(cause in entry["msg"] for entry in log))

        def speed_after(steps):
            self.step(steps)
            return self.state()["twist"]["linear"]["x"]
        self.assertLess(abs(speed_after(500)), 0.01)
        twist(linear={"x": 1})
        client.wait(lambda: speed_after(100) > 0.1)
        self.assertLess(abs(speed_after(2000)), 0.01)
        text(data='{"name": "emergency_stop"}')
        client.wait(lambda: twist(linear={"x": 1}) or self.step(100) or any("emergency" in each["msg"] for each in log))
        self.assertLess(abs(speed_after(300)), 0.01)
        self.assertIn("not finite", str(self.finish()["warnings"]))


class Services(NodeTest):
    def mode(self):
        return self.client.call("get_simulation_state")["state"]["state"]

    def test_a_drive_is_paused_stepped_moved_and_reset(self):
        client = self.start("drive", "flat", "--no-browser", "--port", 0, "--out", "out", *NO_SENSORS)
        clock = client.subscribe("/clock", "rosgraph_msgs/msg/Clock")
        features = client.call("get_simulator_features")["features"]["features"]
        self.assertLessEqual({10, 11, 20, 26, 31, 32}, set(features))
        self.assertEqual((self.mode(), self.result("step_simulation", steps=1)), (PLAYING, FAILED))
        self.assertEqual([self.result("set_simulation_state", state={"state": PAUSED}) for _ in "12"], [OK, 101])
        start_s = rep_check.time_of(self.state())
        for steps in 1, 0, 26:
            self.step(steps)
        self.assertAlmostEqual(rep_check.time_of(self.state()), start_s + 0.027)
        client.wait(lambda: clock and clock[-1]["clock"] == self.state()["header"]["stamp"])

        there = {"position": {"x": 30, "y": -20, "z": 5}, "orientation": {"z": math.sin(0.5), "w": math.cos(0.5)}}
        for entity, state, result in [("nobody", {}, NOT_FOUND), ("rover", {"pose": {"position": {"x": 1e6}}}, 101),
                                      ("rover", {"pose": {"position": {"y": math.nan}}}, 101),
                                      ("rover", {"twist": {"linear": {"x": 3}}}, UNSUPPORTED),
                                      ("rover", {"pose": there}, OK)]:
            self.assertEqual(self.result("set_entity_state", entity=entity, state=state), result)
        moved = self.state()
        np.testing.assert_allclose([*xy_of(moved["pose"]), yaw_of(moved["pose"])], [30, -20, 1], atol=1e-6)
        self.assertAlmostEqual(rep_check.time_of(moved), start_s + 0.027)

        self.assertEqual([self.result("reset_simulation", scope=scope) for scope in (1, 2)], [UNSUPPORTED, OK])
        self.assertGreater(rep_check.time_of(self.state()), 0)
        np.testing.assert_allclose(xy_of(self.state()["pose"]), 0, atol=0.05)
        self.assertEqual(self.result("reset_simulation"), OK)
        self.assertEqual((rep_check.time_of(self.state()), self.mode()), (0, PAUSED))
        for state in PLAYING, STOPPED, PLAYING:
            self.assertEqual(self.result("set_simulation_state", state={"state": state}), OK)
            self.assertEqual(self.mode(), state)
        client.wait(lambda: rep_check.time_of(self.state()) > 0.1)
        self.finish()
        self.assertTrue(self.hadley("replay", "out/take-1.mcap")["matches"])

    def test_a_scripted_run_waits_to_be_played_and_then_has_the_bits_of_one_without_ros(self):
        script = ["run", "flat", *NO_SENSORS, *overrides(driver__kind="script", duration_s=3)]
        odometry = self.start(*script).subscribe("/odom", ODOMETRY)
        self.client.wait(lambda: odometry)
        self.assertEqual((self.mode(), rep_check.time_of(self.state())), (PAUSED, 0))
        self.assertEqual(self.result("set_simulation_state", state={"state": PLAYING}), OK)
        self.assertEqual(self.summary()["state_hash"], self.hadley(*script)["state_hash"])
        self.client.wait(lambda: rep_check.time_of(odometry[-1]) == 3)
        self.assertEqual(len(set(map(rep_check.time_of, odometry))), 151)

    def test_entities_are_listed_by_filters(self):
        client = self.start("run", "flat", *NO_SENSORS, *overrides(others='[{name="scout_2", rover={start_m=[0, 9]}}]'))
        near = {"type": 3, "points": [{"y": 12}, {"x": 3}]}
        for filters, entities in [({}, ["rover", "scout_2"]), ({"filter": "^s.*_[0-9]{1}$"}, ["scout_2"]),
                                  ({"bounds": near}, ["scout_2"]), ({"categories": [{"category": 2}]}, []),
                                  ({"tags": {"tags": ["red"]}}, [])]:
            self.assertEqual(client.call("get_entities", filters=filters)["entities"], entities)
        for filters, result in [({"filter": "("}, FAILED), ({"filter": "(a{99}){99}"}, FAILED),
                                ({"bounds": {"type": 2}}, UNSUPPORTED)]:
            self.assertEqual(self.result("get_entities", filters=filters), result)
        self.assertAlmostEqual(xy_of(client.call("get_entities_states")["states"][1]["pose"])[1], 9, delta=0.05)
        self.assertEqual(client.call("get_entity_info", entity="rover")["info"]["category"], {"category": 1})
        upper, lower = client.call("get_entity_bounds", entity="rover")["bounds"]["points"]
        self.assertAlmostEqual(upper["x"] - lower["x"], 3.1, delta=0.2)

    def test_a_stalled_subscriber_does_not_hold_the_run(self):
        self.start("run", "flat", *SMALL_CAMERAS)
        script = (f"import ros_client, sys; client = ros_client.Client({DOMAIN}); "
                  "points = client.subscribe('/points', 'sensor_msgs/msg/PointCloud2'); "
                  "client.wait(lambda: points); print(flush=True); sys.stdin.read()")
        stalled = subprocess.Popen([sys.executable, "-B", "-c", script], cwd=ROOT / "tests/cli", stdin=subprocess.PIPE,
                                   stdout=subprocess.PIPE)
        self.addCleanup(stalled.communicate)
        self.addCleanup(stalled.kill)
        self.assertTrue(stalled.stdout.readline())
        stalled.send_signal(signal.SIGSTOP)
        self.step(1500)
        self.assertEqual(rep_check.time_of(self.state()), 1.5)
