"""A stranger's file runs no command, reaches no network or device, and writes nothing outside --out.

A named pipe stands for a rig's serial line, and a listener on loopback for the network.
"""
import json
import os
import socket
import threading
from unittest import mock

import robots
from manual import lunar_geotiff
from support import ProgramTest

BRIEF = """duration_s = 0.05
lidar.enabled = false
driver.kind = "script"
terrain.detail = false
terrain.rock_scale = 0
"""
PLANE = BRIEF + 'terrain.source = "plane"\n'
DEM = BRIEF + 'terrain.source = "dem"\nterrain.path = "a.tif"\n'
GRID = "ncols 2\nnrows 2\nxllcorner 100\nyllcorner 200\ncellsize 20\n1 2\n3 4\n"
LABEL = """PDS_VERSION_ID = PDS3
RECORD_TYPE = FIXED_LENGTH
RECORD_BYTES = 8
^IMAGE = "line"
OBJECT = IMAGE
  LINES = 2
  LINE_SAMPLES = 2
  SAMPLE_TYPE = PC_REAL
  SAMPLE_BITS = 32
END_OBJECT = IMAGE
END
"""


def polar_system(in_datum="", at_end=""):
    return (f'PROJCS["a",GEOGCS["Moon",DATUM["Moon",SPHEROID["Moon",1737400,0]{in_datum}],PRIMEM["a",0],'
            'UNIT["degree",0.0174532925199433]],PROJECTION["Polar_Stereographic"],'
            f'PARAMETER["latitude_of_origin",-90],UNIT["metre",1]{at_end}]')


def gltf_triangle(address):
    return json.dumps({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": address, "byteLength": 36}]})


class Strangers(ProgramTest):
    def setUp(self):
        super().setUp()
        self.line = self.folder / "line"
        os.mkfifo(self.line)
        self.listener = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        self.listener.setblocking(False)
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        self.enterContext(mock.patch.dict(os.environ, no_proxy="*", PROJ_NETWORK="ON", PROJ_NETWORK_ENDPOINT=self.url,
                                          PROJ_USER_WRITABLE_DIRECTORY=str(self.folder)))
        (self.folder / "a.tif").write_bytes(lunar_geotiff(side=21))

    def answer_callers(self):
        """Whoever opens the pipe waits for a writer, and whoever connects waits for a reply. Returns who did."""
        callers = set()
        for name, answer in (("the pipe", lambda: os.close(os.open(self.line, os.O_WRONLY | os.O_NONBLOCK))),
                             ("the network", lambda: self.listener.accept()[0].close())):
            try:
                answer()
                callers.add(name)
            except OSError:
                pass
        return callers

    def call(self, *args):
        reached, ended = set(), threading.Event()

        def watch():
            while not ended.wait(0.005):
                reached.update(self.answer_callers())

        watcher = threading.Thread(target=watch)
        watcher.start()
        try:
            result = super().call(*args)
        finally:
            ended.set()
            watcher.join()
        self.assertEqual(reached | self.answer_callers(), set(), args)
        return result

    def assert_survived(self, *args):
        """It may be read or refused."""
        result = self.call(*args)
        self.assertIn(result.returncode, (0, 2), result.stderr)

    def files(self):
        return {str(path.relative_to(self.folder)) for path in self.folder.rglob("*")}

    def test_the_watch_notices_a_caller(self):
        with self.assertRaisesRegex(AssertionError, "the network"):
            self.call("terrain", "fetch", "apollo15", "--mirror", self.url, "--cache", "cache")
        with open(os.open(self.line, os.O_RDONLY | os.O_NONBLOCK)):
            self.assertEqual(self.answer_callers(), {"the pipe"})

    def test_no_key_opens_a_device(self):
        for key in "terrain.features", "terrain.soil", "rover.model", "driver.route", "motion.rig", "lidar.model":
            with self.subTest(key):
                self.assert_refused(["run", self.write("a.toml", f'{PLANE}{key} = "./line"')], "line", "a device")
        self.assert_refused(["run", self.write("a.toml", DEM.replace("a.tif", "line"))], "line", "a device")
        self.assert_refused(["rover", "info", self.write("a.toml", 'urdf = "line"')], "line", "a device")

    def test_a_feature_tree_opens_no_device_or_address(self):
        scenario = self.write("a.toml", PLANE + 'terrain.features = "a.xml"')
        for branch, cause in (('<base source="dem" path="line"/>', "a device"),
                              (f'<base source="dem" path="/vsicurl/{self.url}/a.tif"/>', "no such file"),
                              ('<soils><patch soil="line" x_m="0" y_m="0" diameter_m="1"/></soils>', "a device"),
                              ("&pipe;&web;", "holds text")):
            with self.subTest(branch):
                self.write("a.xml", f'<!DOCTYPE terrain [<!ENTITY pipe SYSTEM "{self.line}">'
                                    f'<!ENTITY web SYSTEM "{self.url}">]><terrain format="1">{branch}</terrain>')
                self.assert_refused(["run", scenario], cause)

    def test_a_label_or_sidecar_opens_no_device_or_address(self):
        self.assert_refused(["terrain", "info", self.write("a.lbl", LABEL), "--cell-m", 1], "line is a pipe")
        for name in "a.tif.aux.xml", "a.tif.ovr", "a.tif.msk", "a.tfw", "a.IMD":
            with self.subTest(name):
                (self.folder / name).symlink_to(self.line)
                self.assert_survived("run", self.write("a.toml", DEM))
                (self.folder / name).unlink()
        for overview in self.line, f"/vsicurl/{self.url}/a.tif":
            self.write("a.tif.aux.xml", '<PAMDataset><Metadata domain="OVERVIEWS">'
                                        f'<MDI key="OVERVIEW_FILE">{overview}</MDI></Metadata></PAMDataset>')
            self.assert_survived("terrain", "info", "a.tif")

    def test_a_coordinate_system_opens_no_device_or_address(self):
        for system in (self.url, f"+init={self.line}:1", f"+proj=longlat +R=1737400 +nadgrids={self.line}",
                       f"+proj=longlat +R=1737400 +nadgrids={self.url}/a.tif"):
            with self.subTest(system):
                self.write("a.tif.aux.xml", f"<PAMDataset><SRS>{system}</SRS></PAMDataset>")
                self.assert_survived("terrain", "info", "a.tif")
        for system in (polar_system(in_datum=f',EXTENSION["PROJ4_GRIDS","{self.line}"]'),
                       polar_system(at_end=f',EXTENSION["PROJ4","+proj=tinshift +file={self.line} +wktext"]')):
            with self.subTest(system):
                self.write("b.prj", system)
                self.assert_survived("terrain", "info", self.write("b.asc", GRID))

    def test_a_route_opens_no_device_or_address(self):
        def scenario(route):
            return self.write("a.toml", f'{DEM}driver.route = "{route}"')

        for address in self.line, self.url, f"/vsicurl/{self.url}/a":
            for crs in ({"type": "link", "properties": {"href": str(address)}},
                        {"type": "url", "properties": {"url": str(address)}},
                        {"type": "name", "properties": {"name": str(address)}}):
                point = {"type": "Point", "coordinates": [3.67, 26.035], "crs": crs}
                for drawing in point, {"type": "Feature", "geometry": point}:
                    self.write("a.geojson", json.dumps(drawing))
                    self.assert_survived("check", scenario("a.geojson"))
            self.write("a.kml", f'<!DOCTYPE kml [<!ENTITY e SYSTEM "{address}">]><kml><Document><NetworkLink><Link>'
                                f'<href>{address}</href></Link></NetworkLink><Placemark><name>&e;</name>'
                                f'<styleUrl>{address}#a</styleUrl><ExtendedData><SchemaData schemaUrl="{address}#b"/>'
                                '</ExtendedData><Point><coordinates>3.67,26.035</coordinates></Point></Placemark>'
                                '</Document></kml>')
            self.assert_survived("check", scenario("a.kml"))
        for name, sidecar in ("a.shp", "a.prj"), ("a.gpkg", "a.gpkg-wal"):
            self.write(name, "x")
            (self.folder / sidecar).symlink_to(self.line)
            self.assertIn(f"{sidecar}: it is a folder or a device", self.call("check", scenario(name)).stderr)

    def test_a_log_opens_no_device(self):
        self.write("Accelerometer.csv", "time,ax,ay,az\n0,0,0,9.8\n0.1,0,0,9.8\n")
        (self.folder / "Gyroscope.csv").symlink_to(self.line)
        self.assertIn("a device", self.call("cue", "Accelerometer.csv").stderr)
        (self.folder / "a.mcap").symlink_to(self.line)
        self.assert_refused(["cue", "."], "a.mcap", "a device")

    def test_a_mesh_opens_no_device_or_address(self):
        self.write("a.obj", "mtllib line\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        self.write("pipe.gltf", gltf_triangle("line"))
        self.write("web.gltf", gltf_triangle(self.url + "/a.bin"))
        (self.folder / "a.stl").symlink_to(self.line)
        visuals = "".join(robots.shape(robots.mesh(address), uses=["visual"])
                          for address in ("a.obj", "pipe.gltf", "web.gltf", "a.stl", self.url + "/a.stl"))
        urdf = self.write("a.urdf", robots.cart(body=robots.box(32, (0.8, 0.4, 0.2)) + visuals))
        self.assertEqual(self.hadley("rover", "info", urdf)["wheels"], 4)

    def test_an_sdf_model_opens_no_device_or_address(self):
        for folder, name in ("config", "model.config"), ("model", "model.sdf"):
            (self.folder / folder).mkdir()
            (self.folder / folder / name).symlink_to(self.line)
        (self.folder / "named").mkdir()
        self.write("named/model.config", "<model><sdf>../line</sdf></model>")
        for uri in "line", f"file://{self.line}", "model://line", "config", "model", "named", self.url + "/o/models/a":
            with self.subTest(uri):
                include = f"<include><uri>{uri}</uri></include>"
                self.write("a.sdf", f'<sdf version="1.9"><model name="a">{include}</model></sdf>')
                self.assert_refused(["rover", "info", "a.sdf"])

    def test_a_recording_opens_no_device(self):
        self.hadley("run", self.write("a.toml", DEM), "--out", "out")
        (self.folder / "a.tif").unlink()
        (self.folder / "a.tif").symlink_to(self.line)
        self.assert_refused(["replay", "out/run.mcap"], "a.tif", "a device")
        self.assertTrue(self.hadley("report", "out/run.mcap", "--out", "a.html")["complete"])

    def test_no_file_can_name_a_rig_to_move(self):
        self.write("rig.toml", f'device = {{protocol = "smc3", address = "{self.line}"}}')
        self.assert_refused(["run", self.write("a.toml", PLANE + 'motion.rig = "rig.toml"')],
                            "unknown key device.address")
        self.write("e.toml", f'scenario = "flat"\nset."--device" = "smc3:{self.line}"\n[conditions.a]')
        self.assert_refused(["experiment", "e.toml", "--out", "out", "--rehearse"], "unknown key --device")

    def test_a_study_runs_no_xacro(self):
        self.write("xacro", "#!/bin/sh\n: > ran\n").chmod(0o755)
        self.write("a.xacro", robots.cart())
        (self.folder / "a.urdf").symlink_to("a.xacro")
        self.enterContext(mock.patch.dict(os.environ, PATH=str(self.folder)))
        study = 'scenario = "flat"\nset.duration_s = 0.05\n'
        named = 'set.rover.model = "a.xacro"\n'
        linked = 'set.rover.model = "a.urdf"\nset.others = [{name = "b", rover.model = "a.xacro"}]\n'
        self.call("sweep", self.write("s.toml", study + named), "--out", "swept")
        self.assertIn("can run code", (self.folder / "swept/results.csv").read_text())
        for out, keys in ("named", named), ("linked", linked):
            with self.subTest(out):
                self.write("e.toml", study + keys + "[conditions.a]")
                self.assertIn("can run code", self.call("experiment", "e.toml", "--out", out, "--rehearse").stderr)
        self.assertNotIn("ran", self.files())

    def test_nothing_is_written_outside_out(self):
        self.assert_refused(["run", self.write("a.toml", DEM + "[[others]]\nname = '../b'"), "--out", "out"], "name")
        scenario, kept = self.write("a.toml", DEM), self.write("kept", "mine")
        (self.folder / "out").mkdir()
        (self.folder / "out/summary.json").symlink_to(kept)
        before = self.files()
        self.hadley("run", scenario, "--out", "out")
        self.assertEqual(self.files() - before, {"out/run.mcap", "out/metadata.yaml", "out/report.html"})
        self.assertEqual(kept.read_text(), "mine")

    def test_no_text_commands_the_terminal(self):
        for text in r'"a\u001b[2m" = 1', PLANE + r'events = [{name = "a\u001b[2m", time_s = 9, text = "b"}]':
            result = self.call("check", self.write("a.toml", text))
            self.assertIn("a?[2m", result.stderr)
            self.assertNotIn("\x1b", result.stdout + result.stderr)
