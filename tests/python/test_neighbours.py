"""Hadley in one process with the user's own GDAL, MuJoCo and OpenCV. Neither changes what the other does."""
import functools
import http.server
import importlib.util
import itertools
import os
import subprocess
import sys
import threading
import unittest
import zipfile

from manual import lunar_geotiff
from support import ProgramTest

# Each uses its package, and checks the result. URL is that of a server on loopback.
USES = {
    "hadley": """
import hadley
assert hadley.run("flat", {"duration_s": 0.2}, dem="a.tif")["sim_s"] == 0.2
for dem in "a.vrt", "cube.lbl", "web.lbl", "/vsizip/a.zip/a.tif", f"/vsicurl/{URL}/hadley.tif":
    try:
        hadley.Simulation("flat", {"terrain.cell_m": 2}, dem=dem)
        raise AssertionError(f"{dem} was read")
    except hadley.InputError:
        pass
hadley.Simulation("flat", dem="overview.tif")
hadley.Simulation("bumps", {"world.gravity_m_s2": 9}).step(0.1)
""",
    "osgeo": """
from osgeo import gdal
gdal.UseExceptions()
gdal.SetConfigOption("GDAL_DISABLE_READDIR_ON_OPEN", "EMPTY_DIR")
gdal.VSICurlClearCache()
for name in "a.tif", "/vsizip/a.zip/a.tif", f"/vsicurl/{URL}/a.tif":
    assert gdal.Open(name).RasterXSize == 41
assert gdal.Open("a.vrt").GetDriver().ShortName == "VRT"
assert gdal.GetConfigOption("AAIGRID_DATATYPE") is None
""",
    "mujoco": """
import mujoco
if "stepped" not in globals():
    ball = "<body><freejoint/><geom size='1'/></body>"
    model = mujoco.MjModel.from_xml_string(f"<mujoco><worldbody>{ball}</worldbody></mujoco>")
    data, stepped = mujoco.MjData(model), []
    mujoco.set_mjcb_control(lambda model, data: stepped.append(model.nq))
stepped.clear()
mujoco.mj_step(model, data)
assert data.qvel[2] < 0 and stepped == [7]
""",
    # The system's own library, as a binding for it would load it.
    "ctypes": """
import ctypes
library = ctypes.CDLL(MUJOCO)
assert ctypes.c_void_p.in_dll(library, "mju_user_error").value is None
""",
    "cv2": """
import cv2, numpy
assert cv2.resize(numpy.ones((2, 2)), (4, 4)).sum() == 16
""",
}

VRT = ('<VRTDataset rasterXSize="41" rasterYSize="41"><VRTRasterBand dataType="Float32" band="1"><SimpleSource>'
       '<SourceFilename>{}</SourceFilename><SourceProperties RasterXSize="41" RasterYSize="41" DataType="Float32"/>'
       "</SimpleSource></VRTRasterBand></VRTDataset>")
CUBE = ("Object = IsisCube\nObject = Core\n^Core = cube.tif\nFormat = GeoTIFF\nGroup = Dimensions\nSamples = 41\n"
        "Lines = 41\nBands = 1\nEnd_Group\nGroup = Pixels\nType = Real\nByteOrder = Lsb\nEnd_Group\nEnd_Object\n"
        "End_Object\nEnd\n")
LABEL = ('PDS_VERSION_ID = PDS3\nRECORD_BYTES = 164\n^IMAGE = "{}"\nOBJECT = IMAGE\nLINES = 41\nLINE_SAMPLES = 41\n'
         "SAMPLE_TYPE = PC_REAL\nSAMPLE_BITS = 32\nEND_OBJECT = IMAGE\nEND\n")


class Neighbours(ProgramTest):
    def setUp(self):
        super().setUp()
        self.requests = requests = []

        class Handler(http.server.SimpleHTTPRequestHandler):
            def log_message(self, *_):
                requests.append(self.path)

        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=self.folder))
        threading.Thread(target=server.serve_forever).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        self.url = f"http://127.0.0.1:{server.server_port}"

        far = f"/vsicurl/{self.url}/hadley.tif"
        for name in "a.tif", "hadley.tif", "overview.tif":
            (self.folder / name).write_bytes(lunar_geotiff(side=41))
        with zipfile.ZipFile(self.folder / "a.zip", "w") as archive:
            archive.write(self.folder / "a.tif", "a.tif")
        for name, text in {"a.vrt": VRT.format("a.tif"), "cube.lbl": CUBE, "cube.tif": VRT.format(far),
                           "web.lbl": LABEL.format(os.path.relpath("/", self.folder) + far),
                           "overview.tif.aux.xml": '<PAMDataset><Metadata domain="OVERVIEWS"><MDI key="OVERVIEW_FILE">'
                                                   f"{far}</MDI></Metadata></PAMDataset>"}.items():
            self.write(name, text)

    def assert_work_in_any_order(self, *names):
        for name in names:
            if not importlib.util.find_spec(name):
                self.skipTest(f"needs the package {name}")
        for order in itertools.permutations(["hadley", *names]):
            with self.subTest(order):
                # Twice, so that each is also used after all the others.
                program = f"URL, MUJOCO = {self.url!r}, {os.environ.get('MUJOCO_LIBRARY')!r}\n" + "".join(
                    USES[name] for name in 2 * order)
                result = subprocess.run([sys.executable, "-c", program], cwd=self.folder, capture_output=True,
                                        text=True, timeout=300, env=os.environ | {"no_proxy": "*"})
                self.assertEqual(result.returncode, 0, result.stderr)
                self.assertEqual(set(self.requests), {"/a.tif"} if "osgeo" in names else set())

    def test_gdal_keeps_its_network_and_hadley_gets_none(self):
        self.assert_work_in_any_order("osgeo")

    @unittest.skipUnless("MUJOCO_LIBRARY" in os.environ, "ctest names the library")
    def test_mujocos_library_keeps_its_handlers(self):
        self.assert_work_in_any_order("ctypes")

    def test_with_the_bindings_of_mujoco_and_gdal(self):
        self.assert_work_in_any_order("mujoco", "osgeo")

    def test_with_opencv(self):
        self.assert_work_in_any_order("cv2")
