"""Which way a rover is up and forward, and which axes its meshes have."""
import math
import random

import numpy as np

import robots
import rover_writer
from pictures import read_png
from robots import box, cart, disc, limit, link, mesh, part, robot, shape
from rover_writer import MESHES, Link, Solid, Writer, any_rotation, explorer, rotation
from support import ProgramTest, overrides

Z_DOWN, Y_UP = rotation(math.pi, 0, 0), rotation(-math.pi / 2, 0, 0)
MIRROR = np.diag([1, -1, 1])


class EvidenceTest(ProgramTest):
    def info(self, text, *args):
        return self.hadley("rover", "info", self.write("robot.urdf", text), *args)

    def hubs(self, info):
        """From the centre of mass, by name."""
        return {tyre["link"]: np.subtract(tyre["hub_m"], info["centre_of_mass_m"]) for tyre in info["tyres"]}

    def height(self, info):
        """Of the centre of mass over the first hub."""
        return info["centre_of_mass_m"][2] - info["tyres"][0]["hub_m"][2]


def four_wheels(body, radii=(0.15, 0.15), names="abcd"):
    return [Link("body", "", 20, body), *(
        Link(name, "body", 1, [Solid("cylinder", (2 * radius, 0.1, 2 * radius), hub)], hub)
        for name, (x, y) in zip(names, robots.CORNERS) for radius in [radii[x < 0]]
        for hub in [(0.3 * x, 0.3 * y, radius - radii[0])])]


class OneRoverInManyWays(EvidenceTest):
    def look(self, name, text, mirrored=False):
        path = self.write(name, text)
        run = self.hadley("run", "flat", *overrides(
            rover__model=path, duration_s=3, driver__script=[[0, 0.8, -0.7 if mirrored else 0.7]],
            motion__algorithm="off"))
        return self.hadley("rover", "info", path), run

    def test_it_has_the_same_mass_wheels_and_drive(self):
        plain, plain_run = self.look("a.urdf", Writer(self.folder, explorer()).urdf())
        self.assertEqual((plain["mass_kg"], plain["wheels"], plain["steering"]["mode"]), (66, 4, "ackermann"))
        self.assertGreater(plain_run["final"]["yaw_deg"], 10)
        draw = random.Random(1)
        for case, (meshes, kind) in enumerate((m, k) for m in ["", "", *MESHES] for k in ("urdf", "sdf")):
            turn = [Z_DOWN, any_rotation(draw), Y_UP, any_rotation(draw), np.eye(3)][case % 5]
            mirrored = draw.random() < 0.4
            frames = {one.name: any_rotation(draw) for one in explorer()[1:] if draw.random() < 0.5}
            writer = Writer(self.folder, explorer(), turn @ MIRROR if mirrored else turn,
                            [draw.uniform(1, 2) for _ in range(3)], frames, meshes, draw.random() < 0.5)
            with self.subTest(case=case, kind=kind, meshes=meshes, mirrored=mirrored):
                info, run = self.look(f"b.{kind}", getattr(writer, kind)(), mirrored)
                sides = np.diag(MIRROR) if mirrored else 1
                self.assertAlmostEqual(info["mass_kg"], 66)
                np.testing.assert_allclose(info["size_m"], plain["size_m"], atol=1e-3)
                self.assertCountEqual(self.hubs(info), self.hubs(plain))
                for name, hub in self.hubs(info).items():
                    np.testing.assert_allclose(hub * sides, self.hubs(plain)[name], atol=1e-4)
                for tyre in info["tyres"]:
                    np.testing.assert_allclose([tyre["radius_m"], tyre["width_m"]], [0.18, 0.12], atol=2e-4)
                self.assertEqual(*([(j["name"], j["role"], j["follows"]) for j in i["joints"]] for i in (info, plain)))
                np.testing.assert_allclose(
                    [run["distance_m"], run["energy_wh"], run["final"]["yaw_deg"] * (-1 if mirrored else 1)],
                    [plain_run["distance_m"], plain_run["energy_wh"], plain_run["final"]["yaw_deg"]], rtol=0.01)


class WayUp(EvidenceTest):
    LOW_BOX = Solid("box", (0.7, 0.4, 0.15), (0, 0, 0.1))

    def turned(self, links, view, shift=(0, 0, 0)):
        return self.info(Writer(self.folder, links, view, shift).urdf())

    def test_a_low_body_with_z_down(self):
        links = four_wheels([Solid("box", (1.2, 0.7, 0.4), (0, 0, 0.2))], (0.25, 0.25))
        self.assertAlmostEqual(self.height(self.turned(links, Z_DOWN, (0, 0, -0.25))), 0.2 * 20 / 24, places=5)

    def test_one_sign_is_enough_where_it_is_plain(self):
        slim = Solid("box", (0.7, 0.4, 0.1), (0, 0, 0.03))
        for name, body, height_m in [("body", [self.LOW_BOX], 0.1),
                                     ("mast", [slim, Solid("box", (0.02, 0.02, 1), (0, 0, 0.5))], 0.03)]:
            with self.subTest(name):
                self.assertAlmostEqual(self.height(self.turned(four_wheels(body), Z_DOWN)), height_m * 20 / 24,
                                       places=5)

    def test_z_stays_up_for_a_low_slung_body_and_for_a_drill(self):
        slung, slim = Solid("box", (0.7, 0.4, 0.1), (0, 0, -0.08)), Solid("box", (0.7, 0.4, 0.1), (0, 0, 0.05))
        for body in ([slung], [slim, Solid("box", (0.02, 0.02, 0.3), (0.2, 0, -0.13))]):
            self.assertEqual(self.turned(four_wheels(body), np.eye(3))["base_link"], "body")

    def test_a_robot_that_balances_on_one_axle_is_not_laid_on_its_back(self):
        wheels = [part(f"w{y}", "body", "continuous", disc(1, 0.1, 0.05), (0, 0.2 * y, 0)) for y in (1, -1)]
        for thickness_m in (0.05, 0.2):
            body = box(9, (thickness_m, 0.3, 0.12), (0, 0, 0.1)) + shape('<sphere radius="0.05"/>', (0.05, 0, 0.2))
            self.assertEqual(self.info(robot(link("body", body), *wheels))["base_link"], "body")

    def test_an_arm_that_hangs_through_the_ground_does_not_turn_it_over(self):
        arm = (part("arm", "body", "revolute", box(1, (0.04, 0.04, 0.8), (0, 0, -0.4)), (0.5, 0, 0.1),
                    extra=limit(-2, 2))
               + part("wrist", "arm", "continuous", disc(0.2, 0.05, 0.05), (0, 0, -0.8)))
        info = self.info(cart(more=arm))
        self.assertEqual((info["base_link"], info["wheels"]), ("body", 4))

    def test_at_any_attitude_unlike_wheels_and_a_raised_drum_are_told_apart(self):
        drum = Link("drum", "body", 3, [Solid("cylinder", (0.2, 0.4, 0.2), (0.65, 0, 0))], (0.65, 0, 0))
        draw = random.Random(2)
        for radii, more in [((0.15, 0.15), [drum]), ((0.15, 0.19), [])] * 4:
            links = four_wheels([Solid("box", (0.7, 0.4, 0.2), (0, 0, 0.15))], radii) + more
            level, askew = (self.turned(links, view) for view in (np.eye(3), any_rotation(draw)))
            self.assertEqual(list(self.hubs(askew)), list("abcd"))
            np.testing.assert_allclose(*(list(self.hubs(info).values()) for info in (askew, level)), atol=1e-5)

    def test_even_evidence_is_refused_until_a_rover_file_settles_it(self):
        flat = four_wheels([Solid("box", (0.7, 0.4, 0.1), (0, 0, 0))])
        hanging = cart(body=robots.box_mass(32, (0.8, 0.4, 0.2), (0, 0, -0.17)))
        for text, up in [(Writer(self.folder, flat, rotation(0, math.pi / 2, 0)).urdf(), "+x"), (hanging, "-z")]:
            self.assert_refused(["rover", "info", self.write("robot.urdf", text)], "either way up", f'"{up}"')
            self.write("rover.toml", f'urdf = "robot.urdf"\nup = "{up}"')
            self.assertGreaterEqual(self.height(self.hadley("rover", "info", "rover.toml")), 0)

    def test_a_planetary_rover_with_z_down_and_no_masses(self):
        """Every joint is unlimited, and each glTF mesh is in the frame of the whole rover."""
        centre, endless = np.array([0.1, 0, -1.1]), limit(-1.79769e308, 1.79769e308, 1.79769e308, 1.79769e308)
        places, parts = {"chassis": np.zeros(3)}, [link("ground"), part("chassis", "ground", "floating").split("\n")[1]]

        def visual(name, solid):
            vertices, faces = rover_writer.surface(solid)
            self.write(f"{name}.gltf", rover_writer.gltf(vertices + solid.centre - centre, faces, False))
            return robots.inertial(0, [0] * 3) + shape(mesh(f"./{name}.gltf"), centre - places[name], uses=["visual"])

        def add(name, parent, place, axis, kind, size, offset=(0, 0, 0)):
            places[name] = np.array(place)
            parts.append(part(name, parent, "revolute", visual(name, Solid(kind, size, np.add(place, offset))),
                              place - places[parent], axis=axis, extra=endless))

        parts.append(link("chassis", visual("chassis", Solid("box", (2, 1.3, 0.6), (0, 0, -0.95)))))
        add("mast", "chassis", (0.8, 0.55, -1.9), (0, 0, 1), "box", (0.15, 0.15, 0.8), (0, 0, 0.3))
        add("arm", "chassis", (1.2, -0.45, -0.8), (0, 0, 1), "box", (1.8, 0.2, 0.2), (0.9, 0, 0))
        for side, y in (("Left", -1), ("Right", 1)):
            add(f"Rocker{side}", "chassis", (0.3, 0.8 * y, -0.9), (0, 1, 0), "box", (1.6, 0.1, 0.3))
            add(f"Bogie{side}", f"Rocker{side}", (-0.45, 0.92 * y, -0.66), (0, 1, 0), "box", (1.1, 0.1, 0.2))
            for end, parent, x in (("Front", "Rocker", 1.185), ("Middle", "Bogie", 0), ("Rear", "Bogie", -1.075)):
                hub, parent = (x, (1.06 if x else 1.18) * y, -0.263), parent + side
                if x:
                    add(f"Steer{side}{end}", parent, hub, (0, 0, 1), "box", (0.15, 0.3, 0.5), (0, -0.1 * y, -0.25))
                add(f"Wheel{side}{end}", f"Steer{side}{end}" if x else parent, hub, (0, -1, 0), "cylinder",
                    (0.526, 0.34, 0.526))
        info = self.info(robot(*parts))
        self.assertEqual([tyre["steered"] for tyre in info["tyres"]], [False, True, True] * 2)
        np.testing.assert_allclose(info["tyres"][2]["hub_m"], [1.13, 1.06, 0], atol=1e-5)
        np.testing.assert_allclose([info["tyres"][0][key] for key in ("radius_m", "width_m")], [0.263, 0.34], atol=1e-3)
        self.assertTrue(0.4 < self.height(info) < 0.7)
        run = self.hadley("run", "flat",
                          *overrides(rover__model="robot.urdf", duration_s=5, driver__script=[[0, 0.5, 0]]))
        self.assertGreater(run["final"]["x_m"], 1.8)
        for path in self.folder.glob("*.gltf"):
            path.unlink()
        bare = self.hadley("rover", "info", "robot.urdf")
        self.assertEqual([tyre["hub_m"] for tyre in bare["tyres"]], [tyre["hub_m"] for tyre in info["tyres"]])


class Forward(EvidenceTest):
    BODY = [Solid("box", (0.7, 0.4, 0.15), (0.1, 0, 0.1))]

    def test_the_wheels_names_outweigh_the_x_axis(self):
        names = "front_left", "FrontRight", "wheel_rl", "wheel_rr"
        for yaw in (0, math.pi / 2, math.pi):
            info = self.info(Writer(self.folder, four_wheels(self.BODY, names=names), rotation(0, 0, yaw)).urdf())
            self.assertEqual(info["tyres"][0]["hub_m"], [0.3, 0.3, 0])

    def test_with_nothing_to_go_by_it_is_refused_unless_both_ends_are_alike(self):
        def sideways(body):
            links = [one._replace(axis=(0, one.place[1], 0)) for one in four_wheels(body)]
            return self.write("robot.urdf", Writer(self.folder, links, rotation(0, 0, math.pi / 2)).urdf())
        self.assertEqual(self.hadley("rover", "info", sideways([WayUp.LOW_BOX]))["wheels"], 4)
        self.assert_refused(["rover", "info", sideways(self.BODY)], "could be its front", '"+y"', '"-y"')
        self.write("rover.toml", 'urdf = "robot.urdf"\nforward = "+y"')
        self.assertGreater(self.hadley("rover", "info", "rover.toml")["centre_of_mass_m"][0], 0.05)

    def test_steered_wheels_at_the_back_are_doubted_only_with_other_signs(self):
        backwards = rotation(0, 0, math.pi)
        self.assert_refused(["rover", "info", self.write("a.urdf", Writer(self.folder, explorer(), backwards).urdf())],
                            "could be its front")
        forklift = [one._replace(axis=np.multiply(one.axis, (1, -1, 1))) for one in explorer()]
        info = self.info(Writer(self.folder, forklift, backwards).urdf())
        self.assertEqual({tyre["hub_m"][0] for tyre in info["tyres"] if tyre["steered"]}, {-0.45})


class MeshAxes(EvidenceTest):
    def mesh(self, name, solid, convention, **options):
        vertices, faces = rover_writer.surface(solid)
        self.write(name, MESHES[convention][1](vertices + solid.centre, faces))
        return shape(mesh(name), **options)

    def test_a_body_shows_its_axes_where_the_wheels_do_not(self):
        solid = Solid("box", (0.8, 0.4, 0.2), (0, 0, 0.1))
        for convention in ("y-up.gltf", "link-axes.gltf"):
            info = self.info(cart(body=robots.box_mass(32, solid.size, solid.centre) + self.mesh("a.gltf", solid,
                                                                                                 convention)))
            self.assertAlmostEqual(info["clearance_m"], 0.15, places=5)
            self.assertEqual(info["warnings"], [])

    def test_files_that_disagree_leave_a_third_in_doubt(self):
        tyre = Solid("cylinder", (0.3, 0.1, 0.3), (0, 0, 0))
        self.mesh("b.gltf", tyre, "link-axes.gltf")
        lamp = part("lamp", "body", "fixed", self.mesh("c.gltf", Solid("box", (0.1, 0.2, 0.1), (0, 0, 0)), "y-up.gltf"))
        text = cart(robots.disc_mass(2, 0.15, 0.1) + self.mesh("a.gltf", tyre, "y-up.gltf")).replace("a.gltf",
                                                                                                     "b.gltf", 4)
        self.assertEqual({round(tyre["radius_m"], 3) for tyre in self.info(text)["tyres"]}, {0.15})
        self.assert_refused(["rover", "info", self.write("robot.urdf", text.replace("</robot>", lamp + "</robot>"))],
                            "c.gltf could be either", "mesh_up")

    def test_a_rover_file_has_the_last_word(self):
        wheel = self.mesh("a.gltf", Solid("cylinder", (0.3, 0.1, 0.3), (0, 0, 0)), "link-axes.gltf")
        self.write("robot.urdf", cart(robots.disc_mass(2, 0.15, 0.1) + wheel))
        self.assertEqual(self.hadley("rover", "info",
                                     self.write("a.toml", 'urdf = "robot.urdf"\nmesh_up = "+z"'))["wheels"], 4)
        self.assert_refused(["rover", "info", self.write("a.toml", 'urdf = "robot.urdf"\nmesh_up = "+y"')],
                            "w0 is not round about its joint's axis")


class Picture(EvidenceTest):
    def test_from_the_right_the_steered_wheel_leads_and_the_weight_is_above_the_wheels(self):
        info = self.info(Writer(self.folder, explorer(), Z_DOWN).urdf(), "--out", "a.png")
        side = read_png(self.folder / info["path"])[70:390, 482:888]

        def bounds(colour):
            y, x = np.nonzero(abs(side - colour).max(axis=2) < 12)
            return np.array([x.min() + x.max(), y.min() + y.max()]) / 2, x.max() - x.min()
        (rear, diameter), (front, _), (weight, _) = map(bounds, [(36, 110, 220), (235, 130, 20), (255, 215, 0)])
        px_per_m = (front[0] - rear[0]) / 0.9
        self.assertAlmostEqual(diameter / px_per_m, 0.36, delta=0.02)
        np.testing.assert_allclose((weight - front) / px_per_m * (-1, 1), self.hubs(info)["aw0"][[0, 2]], atol=0.02)

    def test_only_a_png_is_drawn(self):
        self.assert_refused(["rover", "info", "lrv", "--out", "a.jpg"], "name a .png file")
