"""SDF models, newer URDFs, and what Gazebo's and ros2_control's elements say."""
import csv
import json
import math
import os
from unittest import mock

import robots
from robots import cart, limit, mesh, part, shape
from support import ProgramTest, overrides

TYRE = "<cylinder><radius>0.15</radius><length>0.1</length></cylinder>"


def tags(**values):
    return "".join(f"<{name}>{value}</{name}>" for name, value in values.items())


def link(name, mass, pose="0 0 0 0 0 0", geometry="", more=""):
    collision = f'<collision name="c"><geometry>{geometry}</geometry></collision>' * bool(geometry)
    return f'<link name="{name}">{tags(pose=pose, inertial=tags(mass=mass))}{collision}{more}</link>\n'


def joint(name, parent, child, kind="revolute", xyz="0 0 -1", axis="", more=""):
    content = tags(parent=parent, child=child, axis=tags(xyz=xyz) + axis) + more
    return f'<joint name="{name}" type="{kind}">{content}</joint>\n'


def wheel_pose(x, y):
    return f"{0.3 * x} {0.3 * y} 0 1.5708 0 0"


def model(*parts, name="cart"):
    return f'<model name="{name}">\n{"".join(parts)}</model>'


def sdf(content, version="1.9"):
    return f'<?xml version="1.0"?>\n<sdf version="{version}">{content}</sdf>\n'


def cart_model(*more, name="cart", tyre=TYRE, body=link("body", 20), **hinge):
    """24 kg on four wheels."""
    return model(body, *(link(f"w{i}", 1, wheel_pose(x, y), tyre) + joint(f"j{i}", "body", f"w{i}", **hinge)
                         for i, (x, y) in enumerate(robots.CORNERS)), *more, name=name)


def plugin(filename, **values):
    return f'<plugin name="plugged" filename="{filename}">{tags(**values)}</plugin>'


class GazeboTest(ProgramTest):
    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        return super().write(name, text)

    def info(self, text, *args):
        return self.hadley("rover", "info", self.write("a.sdf" if "<sdf" in text else "a.urdf", text), *args)

    def assert_is_the_cart(self, info, mass_kg=24):
        self.assertAlmostEqual(info["mass_kg"], mass_kg)
        self.assertCountEqual([(tyre["hub_m"], round(tyre["radius_m"], 4)) for tyre in info["tyres"]],
                              [([0.3 * x, 0.3 * y, 0], 0.15) for x, y in robots.CORNERS])


class Models(GazeboTest):
    def test_every_version(self):
        # Until 1.5, an axis is in the model's frame.
        for version in ("1.4", "1.5", "1.6", "1.7", "1.9", "1.10", "1.12"):
            with self.subTest(version):
                self.assert_is_the_cart(self.info(sdf(cart_model(xyz="0 1 0" if version == "1.4" else "0 0 -1"),
                                                      version)))
        old_axis = cart_model(xyz="0 1 0", axis=tags(use_parent_model_frame=1))
        self.assert_is_the_cart(self.info(sdf(old_axis, "1.6")))

    def test_it_drives_and_replays_without_its_file(self):
        path = self.write("cart/model.sdf", sdf(cart_model()))
        run = self.hadley("run", "flat", "--out", "run",
                          *overrides(rover__model="cart", duration_s=3, driver__script=[[0, 0.5, 0]]))
        self.assertGreater(run["final"]["x_m"], 0.8)
        path.unlink()
        self.assertTrue(self.hadley("replay", "run/run.mcap")["matches"])

    def test_frames_degrees_and_joints_away_from_their_links(self):
        wheels = (f'<frame name="f{i}"><pose degrees="true">{0.3 * x} {0.3 * y} 0 90 0 0</pose></frame>'
                  f'<link name="w{i}"><inertial><pose relative_to="">{0.3 * x} {0.3 * y} 0 0 0 0</pose></inertial>'
                  f'<collision name="c"><pose relative_to="f{i}"/><geometry>{TYRE}</geometry></collision></link>'
                  + joint(f"j{i}", "body", f"w{i}", more=f'<pose relative_to="f{i}"/>')
                  for i, (x, y) in enumerate(robots.CORNERS))
        info = self.info(sdf(model(link("body", 20, "0 0 0 0 1 0"), *wheels)))
        self.assert_is_the_cart(info)
        self.assertEqual(info["centre_of_mass_m"], [0, 0, 0])
        self.assertIn("default of 1 kg: w0, w1, w2, w3", "\n".join(info["assumed"]))

    def test_nested_models_are_placed_by_a_frame_and_joined_by_their_names(self):
        # In its own model the rim is 1 m along x, and turned by 90 degrees about z.
        def wheel(i, x, y):
            rim = link("rim", 1, "1 0 0 0 0 1.5707963268", TYRE)
            pose = f'<pose relative_to="deck">{0.3 * x} {0.3 * y} -2 1.5708 0 0</pose>'
            return (f'<model name="w{i}" placement_frame="rim">{pose}{rim}</model>'
                    + joint(f"j{i}", "deck", f"w{i}", xyz="0 1 0", more=f'<pose relative_to="w{i}::rim"/>'))
        deck = '<frame name="deck" attached_to="body"><pose>0 0 2 0 0 0</pose></frame>'
        text = model(link("body", 20), deck, *(wheel(i, x, y) for i, (x, y) in enumerate(robots.CORNERS)))
        self.assert_is_the_cart(self.info(sdf(text.replace("<xyz>", '<xyz expressed_in="__model__">'))))

    def test_an_old_model_may_name_a_joint_as_its_link_and_a_pose_by_frame(self):
        text = cart_model().replace('name="j', 'name="w')
        text = text.replace(f"<pose>{wheel_pose(1, 1)}", '<pose frame="w2">0.6 0 0 0 0 0')
        self.assert_is_the_cart(self.info(sdf(text, "1.6")))

    def test_reversed_locked_and_looping_joints(self):
        text = cart_model(link("lamp", 1, "0 0 0.2 1.5708 0 0", TYRE), link("stray", 5),
                          joint("lock", "body", "lamp", axis=tags(limit=tags(lower=0, upper=0))),
                          joint("stay", "lamp", "w1", "ball"), joint("anchor", "world", "body", "fixed"))
        info = self.info(sdf(text.replace(tags(parent="body", child="w0"), tags(parent="w0", child="body")
                                          + '<pose relative_to="w0"/>')))
        self.assert_is_the_cart(info, 25)
        self.assertRegex("\n".join(info["assumed"]), "(?s)loops are opened at these joints: stay.*left out: stray")

    def test_a_universal_joint_steers_its_wheel(self):
        text = cart_model()
        for i in (0, 1):
            text = text.replace(joint(f"j{i}", "body", f"w{i}"), joint(
                f"j{i}", "body", f"w{i}", "universal", "0 1 0", tags(limit=tags(lower=-0.5, upper=0.5)),
                tags(axis2=tags(xyz="0 0 -1"))))
        info = self.info(sdf(text))
        self.assert_is_the_cart(info)
        self.assertAlmostEqual(info["steering"]["turning_radius_m"], 0.3 + 0.6 / math.tan(0.5), places=4)

    def test_mass_from_density_and_the_newer_shapes(self):
        for geometry, volume_m3 in [
                (tags(box=tags(size="0.5 0.2 0.1")), 0.01),
                (tags(capsule=tags(radius=0.05, length=0.1)), math.pi * 0.05**2 * (0.1 + 0.2 / 3)),
                (tags(ellipsoid=tags(radii="0.3 0.2 0.1")), 4 / 3 * math.pi * 0.006),
                (tags(cone=tags(radius=0.1, length=0.2)), math.pi * 0.002 / 3)]:
            body = link("body", 0, geometry=geometry).replace(
                "<inertial><mass>0</mass>", '<inertial auto="true"><density>2700</density>')
            self.assertAlmostEqual((self.info(sdf(cart_model(body=body), "1.11"))["mass_kg"] - 4) / 2700 / volume_m3, 1,
                                   delta=0.02)

    def test_a_submesh_is_picked_out_and_centred(self):
        vertices, faces = robots.drum(0.15, 0.1, 48)
        text = robots.dae([(x + 2, z, y) for x, y, z in vertices], faces, 1)
        other = '<node name="Body"><scale>3 3 3</scale><instance_geometry url="#g"/></node>'
        self.write("all.dae", text.replace('<node id="n">', other + '<node id="n" name="Wheel">'))
        tyre = tags(mesh=tags(uri="all.dae", submesh=tags(name="Wheel", center="true")))
        self.assert_is_the_cart(self.info(sdf(cart_model(tyre=tyre))))

    def test_an_element_that_is_repeated_counts_once(self):
        info = self.info(sdf(cart_model(body=link("body", 20, more=tags(inertial=tags(mass=5)) * 40_000))))
        self.assert_is_the_cart(info)
        self.assertIn("ignored: a second <inertial>", "\n".join(info["warnings"]))

    def test_a_world_gives_its_one_vehicle_or_asks_which(self):
        scenery = ('<light name="sun" type="directional"/><include><uri>model://absent</uri></include>'
                   + model(link("plane", 1, geometry="<plane/>"), name="ground"))
        far = cart_model("<pose>900 0 0 0 0 2</pose>")
        self.assert_is_the_cart(self.info(sdf(f'<world name="w">{scenery}{far}</world>')))
        self.write("two.world", sdf(f'<world name="w">{far}{cart_model(name="heavy", body=link("body", 50))}</world>'))
        self.assert_refused(["rover", "info", "two.world"], 'model = "NAME"', "cart or heavy")
        self.assert_is_the_cart(self.hadley("rover", "info",
                                            self.write("a.toml", 'sdf = "two.world"\nmodel = "heavy"')), 54)

    def test_each_fault_gets_one_message_with_the_cause(self):
        good = sdf(cart_model())
        frames = "".join(f'<frame name="f{i}"/>' for i in range(1001))
        for text, *parts in [
                (good.replace("<mass>20", "<mass>20,5"), "line 3", '"20,5"'),
                (good.replace("0.3 0.3 0 1.5708 0 0", "0.3 0.3 0"), "line 4", "6 numbers"),
                (good.replace("<mass>20", "<mass>-20"), "body has a mass"),
                (good.replace("0.3 0.3 0 1", "300 300 0 1"), "metres"),
                (good.replace("<parent>body", "<parent>bodi", 1), "bodi"),
                (good.replace("0 0 -1", "0 0 0"), "not valid SDF", "zero"),
                (good.replace("1.5708 0 0", "0 0 0 1"), "line 4", "quat_xyzw"),
                (good.replace('"w1"', '"w0"'), '"w0" is not the only one'),
                (good.replace('"w0"><pose>', '"w0"><pose relative_to="j0">'), "relative to itself"),
                (sdf(cart_model('<frame name="f" attached_to="f"/>', joint("j", "f", "w0"))), "attached to itself"),
                (good.replace("revolute", "hinge"), 'type="hinge"'),
                (good.replace("<parent>body", "<parent>w0", 1), "both ends"),
                (sdf(cart_model(name="a").replace('"w0"', f'"{"w" * 1001}"')), "over 1000 bytes"),
                (good.replace(' version="1.9"', ""), "needs a version"),
                (sdf('<light name="a" type="point"/>'), "no <model>"),
                (sdf(cart_model(axis=tags(limit=tags(lower=-1, upper=1)))), "no wheels", "j0 has limits"),
                (sdf(cart_model(axis='<mimic joint="nobody"/>')), "mimics nobody"),
                (sdf(cart_model(frames)), "limit is 1000"),
                (sdf(cart_model(link("a", 1, more='<visual name="v"/>' * 2001))), "limit is 2000"),
                (sdf(cart_model(*(model(link("a", 1), name=i) for i in range(100)))), "limit is 100")]:
            with self.subTest(parts):
                self.assert_refused(["rover", "info", self.write("a.sdf", text)], "a.sdf", *parts)


class Includes(GazeboTest):
    def setUp(self):
        super().setUp()
        vertices, faces = robots.drum(0.15, 0.1, 48)
        self.write("library/wheel/meshes/a.obj", robots.obj([(x, z, y) for x, y, z in vertices], faces))
        self.write("library/wheel/model.config",
                   '<model><sdf version="1.4">old.sdf</sdf><sdf version="1.10">new.sdf</sdf></model>')
        self.write("library/wheel/new.sdf",
                   sdf(model(link("rim", 1, geometry=tags(mesh=tags(uri="meshes/a.obj")))), "1.10"))

    def cart(self, uri):
        return self.write("mine/cart/model.sdf", sdf(model(link("body", 20), *(
            tags(include=tags(uri=uri, name=f"w{i}", pose=wheel_pose(x, y))) + joint(f"j{i}", "body", f"w{i}::rim")
            for i, (x, y) in enumerate(robots.CORNERS))))).parent

    def test_models_are_found_on_this_computer(self):
        for uri in ("model://wheel", "package://wheel/new.sdf", "https://localhost/1.0/Owner/models/wheel"):
            self.assert_is_the_cart(self.hadley("rover", "info", self.cart(uri), "--package-path", "library"))
        self.assert_is_the_cart(self.hadley("rover", "info", self.cart("../../library/wheel")))
        with mock.patch.dict(os.environ, GZ_SIM_RESOURCE_PATH=str(self.folder / "library")):
            self.assert_is_the_cart(self.hadley("rover", "info", self.cart("model://wheel")))

    def test_a_merged_model_keeps_its_names_and_the_includers_plugin(self):
        self.write("base.sdf", sdf(cart_model()))
        drive = plugin("gz-sim-diff-drive-system", left_joint="j0", right_joint="j1", max_linear_velocity=0.5)
        info = self.info(sdf(model('<include merge="true"><uri>base.sdf</uri></include>', drive, name="outer")))
        self.assert_is_the_cart(info)
        self.assertEqual((info["tyres"][0]["link"], info["motors"]["top_speed_m_s"]), ("w0", 0.5))
        self.assert_is_the_cart(self.info(sdf(tags(include=tags(uri="base.sdf")))))

    def test_a_missing_model_is_refused_with_the_paths_that_were_tried(self):
        self.assert_refused(["rover", "info", self.cart("model://wheel")], "model.sdf line", "model://wheel",
                            str(self.folder / "mine/wheel"), "downloads nothing", "--package-path")

    def test_an_include_opens_no_pipe_and_has_an_end(self):
        os.mkfifo(self.folder / "pipe")
        self.assert_refused(["rover", "info", self.cart(self.folder / "pipe")], "is not at")
        self.assert_refused(["rover", "info", self.cart("model://cart")], "nested over 8 deep", "include itself")
        for level in range(6):
            self.write(f"{level}.sdf",
                       sdf(model(link("a", 1), tags(include=tags(uri=f"{level + 1}.sdf")) * 9 * (level < 5))))
        self.assert_refused(["rover", "info", "0.sdf"], "number over 1000")

    def test_an_included_file_is_an_input(self):
        (self.folder / "library/wheel/new.sdf").rename(self.folder / "a.png")
        (self.folder / "library/wheel/new.sdf").symlink_to(self.folder / "a.png")
        before = (self.folder / "a.png").read_text()
        self.call("rover", "info", self.cart("../../library/wheel"), "--out", "a.png", "--force")
        self.assertEqual((self.folder / "a.png").read_text(), before)


class NewerUrdf(GazeboTest):
    def versioned(self, version, text):
        return text.replace("<robot ", f'<robot version="{version}" ')

    def test_quaternions_and_capsules(self):
        body = robots.box_mass(32, (0.8, 0.4, 0.2)) + shape('<capsule radius="0.1" length="0.8"/>', rpy=(0, 1.57, 0))
        text = cart(body=body).replace('rpy="1.57 0 0"', 'quat_xyzw="0.7071068 0 0 0.7071068"')
        info = self.info(self.versioned(1.1, text))
        self.assert_is_the_cart(info, 40)
        self.assertAlmostEqual(info["size_m"][0], 1, places=3)
        self.assertEqual(info["warnings"], [])

    def test_limits_of_acceleration(self):
        text = cart(kind="revolute", extra='<limit acceleration="2" deceleration="4" velocity="inf"/>')
        motors = self.info(self.versioned(1.2, text))["motors"]
        self.assertAlmostEqual(motors["acceleration_m_s2"], 0.3)
        self.assertAlmostEqual(motors["braking_m_s2"], 0.6)

    def test_refusals(self):
        for text, *parts in [(self.versioned(2.0, cart()), "reads up to 1.2"),
                             (cart().replace('rpy="1.57 0 0"', 'quat_xyzw="1 0 0"'), "line 4", "four numbers"),
                             (cart().replace('rpy="1.57', 'quat_xyzw="0 0 0 1" rpy="1.57'), "both rpy and quat_xyzw")]:
            self.assert_refused(["rover", "info", self.write("a.urdf", text)], *parts)

    def test_a_missing_mesh_is_named_with_the_paths_that_were_tried(self):
        (self.folder / "ws/src").mkdir(parents=True)
        visuals = shape(mesh("package://bot/meshes/a.stl")) + shape(mesh("parts/b.stl"))
        [warning] = self.info(cart(body=robots.box(32, (0.8, 0.4, 0.2)) + visuals), "--package-path", "ws")["warnings"]
        for path in ("ws/src/bot/meshes/a.stl", self.folder / "bot/meshes/a.stl", self.folder / "parts/b.stl"):
            self.assertIn(str(path), warning)


class Drive(GazeboTest):
    def test_each_generation_of_drive_plugin(self):
        for text, expected in [
                (plugin("gz-sim-diff-drive-system", left_joint="w0_joint", right_joint="w1_joint", max_velocity=9,
                        max_linear_velocity=0.5, max_linear_acceleration=0.2, min_linear_acceleration=-0.3),
                 {"top_speed_m_s": 0.5, "acceleration_m_s2": 0.2, "braking_m_s2": 0.3}),
                (plugin("libgazebo_ros_diff_drive.so", left_joint="w0_joint", right_joint="w1_joint",
                        max_wheel_torque=20, max_wheel_acceleration=1), {"torque_n_m": 20, "braking_m_s2": 1}),
                (plugin("libgazebo_ros_skid_steer_drive.so", leftFrontJoint="w0_joint", torque=15),
                 {"torque_n_m": 15})]:
            for info in (self.info(cart(more=tags(gazebo=text))),
                         self.info(sdf(cart_model(text.replace("_joint</", "</").replace(">w", ">j"))))):
                for key, value in expected.items():
                    self.assertAlmostEqual(info["motors"][key], value)
                    self.assertNotIn(f" {key}", "\n".join(info["assumed"]))
                self.assertIn("leaves free are driven too", "\n".join(info["assumed"]))

    def test_a_plugin_gives_shapeless_wheels_their_radius(self):
        text = plugin("libgazebo_ros_skid_steer_drive.so", wheelDiameter=0.3, leftFrontJoint="w0_joint",
                      rightFrontJoint="w1_joint", leftRearJoint="w2_joint", rightRearJoint="w3_joint")
        self.assert_is_the_cart(self.info(cart(robots.inertial(2, [1] * 3), more=tags(gazebo=text))), 40)

    def test_steering_limit_and_battery(self):
        text = (plugin("gz-sim-ackermann-steering-system", left_steering_joint="k0_joint", steering_limit=0.4,
                       right_steering_joint="k1_joint") + plugin("gz-sim-linearbatteryplugin-system", voltage=24,
                                                                 capacity=50))
        info = self.info(robots.car().replace("</robot>", tags(gazebo=text) + "</robot>"))
        self.assertAlmostEqual(info["steering"]["turning_radius_m"], 0.8 + 2.4 / math.tan(0.4))
        self.assertEqual(info["battery"]["capacity_wh"], 1200)

    def test_ros2_control_gives_limits_and_where_an_arm_starts(self):
        def interface(use, kind, **values):
            inner = "".join(f'<param name="{name}">{value}</param>' for name, value in values.items())
            return f'<{use}_interface name="{kind}">{inner}</{use}_interface>'
        control = (f'<joint name="w0_joint">{interface("command", "velocity", min=-4, max=4)}'
                   f'{interface("command", "effort", max=12)}</joint>'
                   f'<joint name="arm_joint">{interface("state", "position", initial_value=math.pi / 2)}</joint>')
        arm = (part("arm", "body", "revolute", xyz=(0, 0, 0.2), extra=limit(-2, 2))
               + part("hand", "arm", "fixed", xyz=(0, 0, 0.3)))
        info = self.info(cart(more=arm + tags(ros2_control=control)), "--links")
        self.assertAlmostEqual(info["motors"]["top_speed_m_s"], 0.6)
        self.assertAlmostEqual(info["motors"]["torque_n_m"], 12)
        self.assertEqual([one["position_m"] for one in info["links"] if one["name"] == "hand"], [[0.3, 0, 0.2]])

    def test_what_is_not_read_is_named(self):
        text = plugin("libgazebo_ros_diff_drive.so", left_joint="nobody", max_wheel_torque="1,5") + plugin("libgps.so")
        friction = '<gazebo reference="w0"><mu1>1</mu1></gazebo>'
        said = "\n".join(self.info(cart(more=tags(gazebo=text) + friction))["warnings"])
        for name in ("<left_joint>nobody", "<max_wheel_torque>1,5", "plugin plugged", "<mu1>"):
            self.assertIn(name, said)


def sensor(kind, pose, **values):
    return f'<sensor name="{kind}" type="{kind}">{tags(pose=pose, **values)}</sensor>'


def fan(samples, low, high):
    return tags(samples=samples, min_angle=math.radians(low), max_angle=math.radians(high))


def lidar(vertical=fan(3, -45, -25)):
    return sensor("gpu_lidar", "0.4 0 0.85 0 0 0", update_rate=20, lidar=tags(
        scan=tags(horizontal=fan(91, 0, 90), vertical=vertical), range=tags(min=0.2, max=30), noise=tags(stddev=0)))


class Sensors(GazeboTest):
    CAMERA = tags(horizontal_fov=math.pi / 3, image=tags(width=64, height=48))
    SENSORS = (lidar() + sensor("camera", "0.4 0.05 0.3 0 0 0", camera=CAMERA)
               + sensor("camera", "0.4 -0.07 0.3 0 0 0", camera=CAMERA)
               + sensor("camera", "-0.4 0 0.3 0 0 3.14", camera=CAMERA)
               + sensor("imu", "0 0 0.1 0 0 0", update_rate=400, imu=tags(angular_velocity=tags(x=tags(noise=tags(
                   stddev=0.02, bias_stddev=0.003))))))

    def urdf(self, sensors):
        return self.write("a.urdf", cart(more=f'<gazebo reference="body">{sensors}</gazebo>'))

    def scan(self, model, *args):
        return self.hadley("scan", "flat", *overrides(rover__model=model, terrain__soil="asphalt"), *args)

    def test_urdf_and_sdf_give_the_same(self):
        for path in (self.urdf(self.SENSORS),
                     self.write("a.sdf", sdf(cart_model(body=link("body", 20, more=self.SENSORS))))):
            info = self.hadley("rover", "info", path)
            for table, key, value in [("lidar", "beams", 3), ("lidar", "step_deg", 1), ("lidar", "rate_hz", 20),
                                      ("stereo", "baseline_m", 0.12), ("stereo", "fov_deg", 60),
                                      ("imu", "gyro_noise", 0.001), ("imu", "gyro_bias_rad_s", 0.003)]:
                self.assertAlmostEqual(info[table][key], value)
            self.assertEqual((info["stereo"]["link"], info["stereo"]["position_m"]), ("body", [0.4, -0.01, 0.3]))

    def test_a_scan_uses_them(self):
        result = self.scan(self.urdf(self.SENSORS), "--out", "a.csv", "--images", "pair")
        self.assertAlmostEqual(result["origin"]["z_m"], 1, delta=0.005)
        with open(self.folder / "a.csv") as file:
            points = [complex(float(row["x"]) - 0.4,
                              float(row["y"])) for row in csv.DictReader(file) if row["beam"] == "0"]
        self.assertEqual(sorted(round(math.degrees(math.atan2(p.imag, p.real))) for p in points), list(range(91)))
        self.assertAlmostEqual(max(map(abs, points)), 1, delta=0.01)
        self.assertRegex((self.folder / "pair/camera.json").read_text(), r'"width": 64,.*"baseline_m": 0\.12')

    def test_the_scenario_has_the_last_word(self):
        result = self.scan(self.urdf(self.SENSORS), "--images", "pair",
                           *overrides(lidar__model="vlp-16", stereo__width=32))
        self.assertEqual(result["rays"] % 16, 0)
        self.assertRegex((self.folder / "pair/camera.json").read_text(), r'"width": 32, "height": 48')

    def test_a_recording_keeps_them(self):
        self.hadley("run", "flat", "--out", "run", *overrides(rover__model=self.urdf(self.SENSORS), duration_s=0.1))
        (self.folder / "a.urdf").unlink()
        self.assertEqual(self.hadley("scan", "run/run.mcap", "--images", "pair")["rays"], 3 * 360)
        self.assertIn('"width": 64', (self.folder / "pair/camera.json").read_text())

    def camera_file(self, name):
        return json.loads((self.folder / "views" / name / "camera.json").read_text())

    def test_further_cameras_keep_their_places_lenses_and_colours(self):
        lens = tags(image=tags(width=40, height=30, format="L8"), horizontal_fov=2,
                    lens=tags(intrinsics=tags(fx=50)), distortion=tags(k1=-0.1, k2=0.02, k3=0.003, p1=0.001))
        belly = sensor("rgbd", "0.5 0 0.2 0 1.5708 0", camera=lens).replace('name="rgbd"', 'name="2 Belly-Cam"')
        path = self.urdf(self.SENSORS + belly)
        info = self.hadley("rover", "info", path)
        self.assertEqual({one["name"]: one["colour"] for one in info["cameras"]}, {"camera": True, "belly_cam": False})
        self.assertNotIn("sensor", "".join(info["warnings"]))
        self.scan(path, "--images", "views")
        rear, down = self.camera_file("camera"), self.camera_file("belly_cam")
        self.assertAlmostEqual(rear["focal_px"], 32 * math.sqrt(3))
        self.assertAlmostEqual(rear["position_m"][0], -0.4, delta=0.005)
        self.assertAlmostEqual(down["focal_px"], 50)
        self.assertEqual((down["width"], down["distortion"]), (40, [-0.1, 0.02, 0.001, 0, 0.003]))
        self.assertAlmostEqual(down["position_m"][2], 0.35, delta=0.005)

    def test_a_lone_camera_stays_in_its_place_and_a_lens_that_folds_is_left_plain(self):
        folding = self.CAMERA + tags(distortion=tags(k1=-2))
        result = self.scan(self.urdf(sensor("camera", "0.4 0.05 0.3 0 0 0", camera=folding)), "--images", "views")
        self.assertIn("folds back", "".join(result["warnings"]))
        self.assertAlmostEqual(self.camera_file("camera")["position_m"][1], 0.05, delta=0.005)
        self.assertAlmostEqual(self.camera_file(".")["position_m"][1], 0.2, delta=0.005)

    def test_further_cameras_run_with_the_pair_or_as_the_scenario_lists_them(self):
        def pictures(*args, **keys):
            keys = overrides(rover__model=self.urdf(self.SENSORS), duration_s=0.2, **keys)
            return self.hadley("run", "flat", *keys, *args).get("sensors", {}).get("pictures", 0)
        self.assertEqual(pictures("--out", "off"), 0)
        self.assertEqual(pictures("--out", "on", stereo__enabled="true"), 1)
        self.assertEqual(pictures("--out", "none", stereo__enabled="true", cameras="[]"), 0)
        self.assertEqual(pictures("--out", "listed", cameras='[{name="camera", width=32}]'), 1)
        (self.folder / "a.urdf").unlink()
        for run, width in (("on", 64), ("listed", 32)):
            self.hadley("scan", f"{run}/run.mcap", "--images", "views")
            taken = self.camera_file("camera")
            self.assertEqual((taken["width"], taken["height"]), (width, 48))
            self.assertAlmostEqual(taken["position_m"][0], -0.4, delta=0.1)

    def test_a_camera_finds_its_link_by_name_and_looks_along_an_optical_frames_z(self):
        def frame(name, parent, xyz, rpy):
            return (f'<link name="{name}"/><joint name="to_{name}" type="fixed"><parent link="{parent}"/>'
                    f'<child link="{name}"/><origin xyz="{xyz}" rpy="{rpy}"/></joint>')
        path = self.write("a.urdf", cart(more=frame("rear_cam_link", "body", "-0.5 0 0.3", "0 0.4 3.14")
                                         + frame("rear_optical", "rear_cam_link", "0 0 0", "-1.570796 0 -1.570796")))
        size = "width=16, height=16"
        cameras = f'[{{name="rear", {size}}}, {{name="b", link="rear_optical", {size}}}]'
        self.scan(path, "--images", "views", *overrides(stereo__width=16, stereo__height=16, cameras=cameras))
        named, optical = self.camera_file("rear"), self.camera_file("b")
        self.assertAlmostEqual(named["position_m"][0], -0.5, delta=0.005)
        self.assertAlmostEqual(abs(sum(a * b for a, b in zip(named["orientation"], optical["orientation"]))), 1)

    def test_a_level_plane_gives_way_to_a_lidar_that_sees_the_ground(self):
        path = self.urdf(lidar(fan(1, 0, 0)))
        self.assertIn("cannot see the ground", "\n".join(self.hadley("rover", "info", path)["assumed"]))
        self.assertGreater(self.scan(path)["points"], 10_000)
        self.assertEqual(self.scan(self.write("a.toml", 'urdf = "a.urdf"\nlidar.beams = 1'))["rays"], 360)
