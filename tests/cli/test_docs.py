"""The docs lead somewhere, and their examples work.

Each page is followed from top to bottom, in a folder of its own. A TOML or XML example that names its file is saved
for a later command; any other TOML must be a valid scenario. Every command is run, in a block or in a sentence,
unless NOT_RUN says why not. The test prints those, each with its reason.
"""
import functools
import glob
import importlib.util
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

from manual import PAGES, examples_of, make_readers_files
from support import HADLEY, ROOT, ProgramTest

# Of these, only the syntax, Hadley's flags and the files of the checkout that they name are checked.
NOT_RUN = {
    r"\./run --setup|(sudo|cmake|docker|git|micromamba|pip|rattler-build|wsl)\b": "builds or installs",
    r"\./test|ctest |npm |(\w+=\S+ )?build/tests/": "runs tests, as ./test itself does",
    r"\(?cd |export |mkdir ": "sets up the reader's shell",
    r".*\bfuzzer\b": "needs the fuzzer's build",
    r"hadley terrain fetch ": "downloads; test_terrain.py gives it a local server",
    r"hadley drive .*--listen": "opens a port to the network",
    r"(ros2|rviz2) ": "needs ROS 2",
    r"hadley capture .*--sensor": "needs a table and a sensor; --loopback stands in for them",
    r"sbatch |python3 -m hadley\.cluster ": "needs a cluster; test_cluster.py starts a local one",
    r"hadley bench(?!.*--traverses)|(python3 )?(bench|scripts)/": "measures for minutes",
    r"hadley doctor": "times the computer; test_help.py runs it briefly",
    r"(\w+=\S+ )?\S*python3? examples/python/train\.py": "needs PyTorch, and trains for minutes",
    r"validate_soil ": "needs measurements that are not part of the project",
    r"hadley (.* )?(\[-|\.\.\.|[A-Z]+\b)": "has placeholders",
}
# These options are added, or replace the example's own, to keep it short and on a free port of loopback.
CHANGES = {
    r"run ": "--set duration_s=2",
    r"run .*=external": "--port 0",
    r"drive|capture .*--cockpit": "--port 0 --no-browser",
    r"cue --live": "--listen 0",
    r"sweep (?!.*--(run|merge) )": "--shard 1/1000",
    r"experiment ": "--rehearse -- --set duration_s=2",
    r"slope ": "--soil lunar",
    r"mission ": "--set mission.draws=1",
    r"dataset ": "--frames 1",
    r"shrew feel": "--runs 1",
    r"bench ": "--traverses 1 --distance-m 3",
}
# What a command says once it is up. Then it gets Ctrl-C, unless it gave an address for later ones to connect to.
UP = r"Cockpit: |Home: |ROS 2 node|Listening for OutSim|the seat should|" \
     r"--device (?P<device>\S+) \(|/cmd_vel at (?P<link>\S+)"
PATIENCE_S = 300
PYTHON_PACKAGE = Path(HADLEY).parents[1] / "python"


def anchors_of(page):
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def reference_rows():
    """The usage and the JSON keys in each row of the table of commands."""
    table = (ROOT / "docs/reference.md").read_text().split("## Commands")[1].split("\n## ")[0]
    return [(usage, set(re.findall(r"`(\w+)`", keys)))
            for usage, keys in re.findall(r"^\| `([^`]*)` \|.*\|(.*)\|$", table, re.MULTILINE)]


def subcommand_of(usage):
    return re.match(r"((terrain|rover|rig|shrew) (?=[a-z]))?[a-z]*", usage)[0]


def why_not_run(example):
    if example.language == "sh":
        return next((reason for pattern, reason in NOT_RUN.items() if re.match(pattern, example.text)), None)
    if example.language == "python":
        if os.environ.get("HADLEY_SANITIZE") or not (PYTHON_PACKAGE / "hadley").exists():
            return "needs the Python package, built without sanitizers"
        if "gymnasium" in example.text and not importlib.util.find_spec("gymnasium"):
            return "needs Gymnasium"
    return "needs a browser; the cockpit's tests do the same" if example.language == "js" else None


@functools.cache
def commands_in_blocks():
    """Each with and without its --out."""
    commands = [example.text for page in PAGES for example in examples_of(page) if not example.inline]
    return {*commands, *(re.sub(r" --out \S+", "", command) for command in commands)}


def is_mere_mention(example):
    """A subcommand's name, or what a block on some page runs."""
    name = "hadley " + subcommand_of(example.text.removeprefix("hadley "))
    return example.inline and (example.text.removesuffix(" --json") == name or example.text in commands_in_blocks())


def changed(arguments):
    usage, words = " ".join(arguments), [*arguments, "--json"]
    for added in (options for pattern, options in CHANGES.items() if re.match(pattern, usage)):
        for flag, value in re.findall(r"(--[\w-]+)( [^-]\S*)?", added):
            if flag in words and flag != "--set":
                del words[words.index(flag):words.index(flag) + 1 + bool(value)]
        words += added.split()
    return words


class Reader:
    """Follows one page. A command that another page has run first is left out, unless it uses this page's files."""

    def __init__(self, folder, first_readers):
        self.folder, self.first_readers = folder, first_readers
        self.addresses, self.started, self.waiting = {}, [], []
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
        python_path = os.pathsep.join(filter(None, [str(PYTHON_PACKAGE), os.environ.get("PYTHONPATH")]))
        self.environment = {**inherited, "HOME": str(folder), "TMPDIR": str(folder), "PYTHONPATH": python_path,
                            "ROS_DOMAIN_ID": "91"}

    def follow(self, page):
        examples = [example for example in examples_of(page) if not why_not_run(example)]
        try:
            for index, example in enumerate(examples):
                try:
                    self.try_out(example, "\n".join(later.text for later in examples[index + 1:]))
                except Exception as error:
                    raise AssertionError(f"{page.name}: {example.text}\n{error}") from error
            for process, log in self.waiting:
                self.finish(process, log, interrupt=True)
        finally:
            for process in self.started:
                process.kill()
                process.wait()

    def try_out(self, example, later):
        if name := example.file_name():
            self.save(name, example.text, later)
        elif example.language == "toml":
            (self.folder / "example.toml").write_text(example.text)
            self.hadley(["check", "example.toml"])
        elif example.language == "xml":
            ElementTree.fromstring(example.text)
        elif example.language == "python":
            self.finish(*self.start([sys.executable, "-B", "-c", example.text]))
        elif example.language == "sh" and not is_mere_mention(example):
            self.enter(example.text, later)

    def save(self, name, text, later):
        text = re.sub(r"(?m)^designs = \d+", "designs = 2", text)  # to keep a search short
        path = self.folder / name.removeprefix("~/")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        if name.startswith("~/"):
            # A drive reads the settings at home, and only warns of a mistake in them.
            said = self.hadley(["drive", "flat"])
            assert path.name not in said, said
        else:
            assert name in later, f"no command uses {name}"

    def enter(self, line, later):
        program, *words = shlex.split(re.sub(r"( --[\w-]+)=", r"\1 ", line))
        words = [each for word in words for each in sorted(glob.glob(word, root_dir=self.folder)) or [word]]
        assert program in ("cp", "python3", "hadley"), "say in NOT_RUN why this cannot be run"
        if program == "cp":
            shutil.copy(*(self.folder / word for word in words))
        elif program == "python3":
            words = [self.addresses["link"] if word.startswith("ws://") else word for word in words]
            self.finish(*self.start([sys.executable, "-B", *words]))
        elif words[0] == "--version":
            self.finish(*self.start([HADLEY, *words]))
        else:
            reads = any((self.folder / word.split("=")[-1]).exists() for word in words)
            needed_later = "--out" in words and words[words.index("--out") + 1] in later
            if self.first_readers.setdefault(line, self) is self or reads or needed_later:
                self.hadley(words)

    def hadley(self, arguments):
        """Returns what it has said on stderr."""
        words = changed(arguments)
        if "--device" in words:
            assert "device" in self.addresses, "the page must first start `rig sim`, to stand in for the device"
            words[words.index("--device") + 1] = self.addresses["device"]
        process, log = self.start([HADLEY, *words])
        deadline, up = time.monotonic() + PATIENCE_S, None
        while process.poll() is None and not up:
            assert time.monotonic() < deadline, f"still running after {PATIENCE_S} s: {log.read_text()}"
            up = re.search(UP, log.read_text())
            time.sleep(0.1 if up else 0.02)
        if up and up.lastgroup:
            self.addresses[up.lastgroup] = up[up.lastgroup]
            self.waiting.append((process, log))
        elif not re.search("built without (voice|Fast DDS)", log.read_text()):
            result = json.loads(self.finish(process, log, interrupt=True))
            command = subcommand_of(" ".join(words))
            listed = [keys for usage, keys in reference_rows() if subcommand_of(usage) == command]
            assert any(keys <= set(result) for keys in listed), f"reference.md has {listed}, not {list(result)}"
        return log.read_text()

    def start(self, words):
        log = self.folder / f"{len(self.started)}.log"
        with open(log, "w") as stderr, open(log.with_suffix(".out"), "w") as stdout:
            process = subprocess.Popen(words, cwd=self.folder, env=self.environment, stdin=subprocess.DEVNULL,
                                       stdout=stdout, stderr=stderr)
        self.started.append(process)
        return process, log

    def finish(self, process, log, interrupt=False):
        """Returns what it printed."""
        if interrupt:
            process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE_S) == 0, f"exit status {process.returncode}: {log.read_text()}"
        return log.with_suffix(".out").read_text()


class Docs(ProgramTest):
    def options(self):
        """Of each subcommand, from the shell's completion."""
        subprocess.run([HADLEY, "describe-for-build", self.folder], check=True)
        cases = re.findall(r"\"hadley ([^\"]*) \"\*\) offers='(.*)'", (self.folder / "hadley.bash").read_text())
        return {command: offers.split() for command, offers in cases}

    def test_every_link_has_its_page_and_heading(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\(((?!http)[\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors_of(target))

    def test_the_reference_has_every_command(self):
        commands = {command for command, offers in self.options().items() if "--json" in offers}
        self.assertEqual({subcommand_of(usage) for usage, _ in reference_rows()}, commands)

    def test_every_command_that_is_mentioned_has_its_flags(self):
        options = self.options()
        usages = [usage for usage, _ in reference_rows()]
        for path in [*PAGES, *(ROOT / "examples").rglob("*.toml"), *(ROOT / "examples").rglob("*.py")]:
            usages += re.findall(r"(?<!import )(?<![\w-])hadley ([a-z][^`#'\n]*(?:'[^`#'\n]*'[^`#'\n]*)*)",
                                 re.sub(r"\./run (?!--setup)(?=[a-z-])", "hadley drive ", path.read_text()))
        self.assertGreater(len(usages), 150)
        for usage in usages:
            with self.subTest(usage):
                self.assertIn(subcommand_of(usage), options)
                flags = set(re.findall(r"(?<![\w-])--[a-z][\w-]*", usage.split(" -- ")[0]))
                self.assertEqual(flags - {"--help", *options[subcommand_of(usage)]}, set())

    def test_what_is_not_run_is_well_formed(self):
        presets = (ROOT / "CMakePresets.json").read_text()
        left_out = [(page, example) for page in PAGES for example in examples_of(page) if why_not_run(example)]
        for page, example in left_out:
            print(f"Not run, since it {why_not_run(example)}: {page.name}: {example.text.splitlines()[0]}")
            with self.subTest(page=page.name, example=example.text):
                if example.language == "python":
                    compile(example.text, page.name, "exec")
                elif example.language == "js":
                    subprocess.run(["node", "--check", self.write("example.mjs", example.text)], check=True)
                else:
                    subprocess.run(["bash", "-n", "-c", example.text], check=True)
                for path in re.findall(r"(?<![\w/])(?:bench|examples|scripts)/[\w./*-]+", example.text):
                    self.assertTrue(glob.glob(path, root_dir=ROOT), path)
                for preset in re.findall(r"--preset ([a-z][\w-]*)", example.text):
                    self.assertIn(f'"name": "{preset}"', presets)

    def test_each_page_can_be_followed(self):
        files, first_readers = self.folder / "files", {}
        files.mkdir()
        make_readers_files(files)

        def follow(page):
            Reader(shutil.copytree(files, self.folder / page.stem, symlinks=True), first_readers).follow(page)

        # Several at once, since a drive spends seconds on parking its rig.
        with ThreadPoolExecutor(3) as pool:
            for page, reading in [(page, pool.submit(follow, page)) for page in PAGES]:
                with self.subTest(page.name):
                    reading.result()
        self.assertGreater(len(first_readers), 80)
