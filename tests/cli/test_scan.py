import csv
import json
import math
import struct

from support import ProgramTest, overrides


class ScanTest(ProgramTest):
    def points(self, *args):
        result = self.hadley("scan", *args, "--out", "scan.csv")
        with open(self.folder / "scan.csv") as file:
            rows = [{key: float(value) for key, value in row.items()} for row in csv.DictReader(file)]
        self.assertEqual(len(rows), result["points"])
        return result, rows

    def test_points_lie_on_a_slope_and_the_formats_agree(self):
        scene = ["flat", *overrides(terrain__slope_deg=10, lidar__noise_m=0)]
        result, rows = self.points(*scene)
        self.assertEqual(result["rays"], 57600)
        ground = [row for row in rows if math.hypot(row["x"], row["y"]) > 2.5]
        self.assertGreater(len(ground), 20000)
        self.assertLess(max(abs(row["z"] - row["x"] * math.tan(math.radians(10))) for row in ground), 0.001)

        self.hadley("scan", *scene, "--out", "scan.PCD")
        header, data = (self.folder / "scan.PCD").read_bytes().split(b"DATA binary\n")
        self.assertIn(f"POINTS {len(rows)}\n", header.decode())
        for (x, y, z, _, beam, _), row in zip(struct.iter_unpack("<4f2I", data), rows, strict=True):
            self.assertLess(math.dist((x, y, z, beam), row.values()), 0.001)

    def test_a_capture_holds_a_whole_scan_for_the_ros_driver(self):
        self.hadley("scan", "flat", "--out", "scan.pcap")
        packets = (self.folder / "scan.pcap").read_bytes()[24:]
        # The driver takes the payload 42 bytes into each packet, and the azimuth of its first block.
        azimuths = [azimuth for azimuth, in struct.iter_unpack("<16x42x2xH1202x", packets)]
        self.assertEqual(len(azimuths), math.ceil(1507 / 10))
        self.assertEqual(azimuths, [*range(0, 36000, 240), 0])

    def test_each_further_camera_has_a_folder_and_bad_ones_are_refused(self):
        def cameras(*entries):
            return overrides(cameras="[" + ",".join(f"{{width=40,height=30,{entry}}}" for entry in entries) + "]")

        self.hadley("scan", "flat", "--images", "views", *overrides(stereo__width=32, stereo__height=32),
                    *cameras("name='rear',colour=true,gain=2,exposure_s=0.001",
                             "name='wide',distortion=[-0.1,0.02,0,0,0]"))
        colour_types = [(self.folder / f"views/{name}/image.png").read_bytes()[25] for name in ("rear", "wide")]
        self.assertEqual(colour_types, [2, 0])
        rear, wide, pair = (json.loads((self.folder / "views" / name / "camera.json").read_text())
                            for name in ("rear", "wide", ""))
        self.assertEqual((rear["exposure_s"], rear["gain"], wide["distortion"]), (0.001, 2, [-0.1, 0.02, 0, 0, 0]))
        self.assertEqual(pair["gain"], 1)
        self.assertTrue(1e-4 < pair["exposure_s"] < 0.01)
        for entries, cause in [(["name='../up'"], "small letters"), (["colour=true"], "name"),
                               (["name='a'", "name='a'"], "two named a"), (["name='a',link='mast'"], "no link named"),
                               (["name='a',distortion=[-0.5,0,0,0,0]"], "folds back")]:
            self.assert_refused(["scan", "flat", *cameras(*entries)], cause)

    def test_depth_is_that_of_a_plane_from_the_stated_camera(self):
        self.hadley("scan", "flat", *overrides(stereo__width=101, stereo__height=51), "--images", "pair")
        for name in ("left", "right", "labels"):
            self.assertEqual((self.folder / f"pair/{name}.png").read_bytes()[16:24], struct.pack(">2I", 101, 51))
        camera = json.loads((self.folder / "pair/camera.json").read_text())
        depths = struct.unpack("<5151f", (self.folder / "pair/depth.pfm").read_bytes().split(b"\n", 3)[3])
        x, y, _, _ = camera["orientation"]
        downward = 2 * (x * x + y * y) - 1
        self.assertAlmostEqual(math.degrees(math.asin(downward)), 20, delta=0.5)
        self.assertAlmostEqual(depths[25 * 101 + 50], camera["position_m"][2] / downward, delta=0.001)
        self.assertEqual(depths[-1], 0, "the top row is sky")

    def test_the_sun_follows_site_and_date(self):
        landing = overrides(world__time_utc="1971-07-30T22:16:00Z")
        self.assertAlmostEqual(self.hadley("scan", "flat", *landing)["sun"]["elevation_deg"], 12, delta=0.3)
        far_side = self.hadley("scan", "flat", *landing, *overrides(world__site_lat_lon_deg="[0,180]"))
        self.assertLess(far_side["earth"]["elevation_deg"], -80)
        pole = self.hadley("scan", "--dem", self.shared("data/dem/south_pole.tif"))
        self.assertLess(abs(pole["sun"]["elevation_deg"]), 3)

    def test_a_lidar_is_a_file(self):
        self.write("fan.toml", "format = 1\nstep_deg = 1\nnoise_m = 0\nbeams = [[-45, 0, 0], [10, 0, 0]]\n")
        fan = ["flat", *overrides(lidar__model="fan.toml", lidar__position_m="[6,0,1]")]
        result, rows = self.points(*fan)
        self.assertEqual(result["rays"], 720)
        origin = result["origin"]
        ring = [math.hypot(row["x"] - origin["x_m"], row["y"] - origin["y_m"]) for row in rows if row["beam"] == 0]
        self.assertEqual(len(ring), 360)
        self.assertLess(max(abs(radius - origin["z_m"]) for radius in ring), 0.01)
        self.assert_refused(["scan", *fan, "--out", "fan.pcap"], "pcap", "vlp-32c")
        self.assertFalse((self.folder / "fan.pcap").exists())

    def test_a_urdf_carries_the_lidar_on_its_own_link(self):
        robot = overrides(rover__model=self.shared("data/urdf/curiosity.urdf"))
        found = self.hadley("scan", "flat", *robot)
        named = self.hadley("scan", "flat", *robot, "--set", "lidar.link=lidar_link")
        self.assertEqual(found["origin"], named["origin"])
        self.assertGreater(found["points"], 20000)

    def test_refusals(self):
        self.assert_refused(["scan", "--out", "scan.las"], "scan.las", ".pcd")
        self.assert_refused(["scan", *overrides(lidar__link="lidr")], "lidar.link", "did you mean lidar")
        self.assert_refused(["scan", *overrides(lidar__model="vlp32")], "lidar.model", "vlp-32c")
        self.assert_refused(["scan", *overrides(stereo__rate_hz=30)], "stereo.rate_hz", "33.33")
        self.assert_refused(["scan", *overrides(world__site_lat_lon_deg="[120,20]")], "latitude first")
        self.assert_refused(["scan", *overrides(stereo__width=100000)], "stereo.width", "2048")
        self.write("dense.toml", f"format = 1\nstep_deg = 0.01\nbeams = {[[0, 0, 0]] * 30}")
        self.assert_refused(["scan", *overrides(lidar__model="dense.toml")], "dense.toml", "1048576 rays")
        self.write("none.toml", "format = 1\n")
        self.assert_refused(["scan", *overrides(lidar__model="none.toml")], "none.toml", "beams")
