"""Forks, pickles and a full disk. Each runs in an interpreter of its own, which might hang or crash."""
import os
import subprocess
import sys

from support import ProgramTest


class Processes(ProgramTest):
    def printed(self, program):
        result = subprocess.run([sys.executable, "-c", "import hadley, os, pickle, sys\n" + program], cwd=self.folder,
                                capture_output=True, text=True, timeout=300)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout.splitlines()

    def test_a_simulation_starts_no_thread_unless_it_records(self):
        # The thread sanitizer starts one of its own with the first.
        added = 2 if os.environ.get("HADLEY_SANITIZE") == "thread" else 1
        self.assertEqual(self.printed("""
import numpy
def threads():
    return len(os.listdir("/proc/self/task"))
before = threads()
simulation = hadley.Simulation("stereo", {"lidar.enabled": True, "motion.algorithm": "predictive"})
simulation.step(1.2)
simulation.scan(), simulation.stereo(), simulation.copy().step(0.1)
print(simulation.state().distance_m > 0, threads() - before)
recorded = hadley.Simulation("lidar", record="run.mcap")
recorded.step(0.3)
print(threads() - before)"""), ["True 0", str(added)])

    def test_the_module_links_neither_the_server_nor_sdl_nor_speech(self):
        path, maps = self.printed("print(hadley._engine.__file__, repr(open('/proc/self/maps').read()), sep='\\n')")
        self.assertIn("libmujoco", maps)
        self.assertNotRegex(maps, "libSDL|sphinx")
        with open(path, "rb") as module:
            code = module.read()
        self.assertIn(b"6hadley6engine", code)
        self.assertNotIn(b"6hadley6server", code)
        self.assertNotIn(b"6hadley7session", code)

    def test_a_forked_pool_goes_on_with_the_parents_simulation_unless_that_records(self):
        same, refusal = self.printed("""
import multiprocessing
def go_on():
    simulation.step(1)
    return simulation.state_hash, len(simulation.scan())
def record_on():
    recorded.step()
simulation = hadley.Simulation("lidar")
simulation.step(0.7)
recorded = hadley.Simulation("flat", record="run.mcap")
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.apply_async(go_on).get(100) == go_on())
    try:
        pool.apply_async(record_on).get(100)
    except RuntimeError as error:
        print(error)""")
        self.assertEqual(same, "True")
        self.assertIn("recording does not survive a fork", refusal)

    def test_a_child_that_exits_leaves_the_parents_recording_whole(self):
        self.assertEqual(self.printed("""
with hadley.Simulation("flat", record="run.mcap") as simulation:
    simulation.step(1)
    if (child := os.fork()) == 0:
        sys.exit(0)
    print(os.waitpid(child, 0)[1])
    simulation.step(2)"""), ["0"])
        self.assertEqual(self.hadley("report", "run.mcap", "--out", "a.html"),
                         {"sim_s": 3, "complete": True, "warnings": []})
        self.assertEqual(self.hadley("export", "run.mcap", "--out", "a.csv")["rows"], 151)

    def test_a_state_pickles_by_every_protocol_and_what_cannot_says_so(self):
        self.assertEqual(self.printed("""
import numpy
simulation = hadley.Simulation("bumps")
simulation.step(1)
state = simulation.state()
names = [name for name in dir(state) if not name.startswith("_")]
for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
    copy = pickle.loads(pickle.dumps(state, protocol))
    changed = [name for name in names if not numpy.array_equal(getattr(copy, name), getattr(state, name))]
    print(len(names) >= 21, changed)
    for thing in simulation, simulation.snapshot():
        try:
            pickle.dumps(thing, protocol)
        except TypeError:
            print("refused")"""), ["True []", "refused", "refused"] * 6)

    def test_a_full_disk_raises_after_the_run(self):
        first, second, sim_s = self.printed("""
import resource
resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))
try:
    hadley.run("flat", {"duration_s": 10}, record="a.mcap")
except OSError as error:
    print(error)
try:
    with hadley.Simulation("flat", record="b.mcap") as simulation:
        simulation.step(10)
except OSError as error:
    print(error)
print(simulation.summary()["sim_s"])""")
        self.assertIn("a.mcap stops here", first)
        self.assertIn("b.mcap stops here", second)
        self.assertEqual(sim_s, "10.0")
