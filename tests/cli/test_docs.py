"""The docs lead somewhere, and the commands in the table of the papers work."""
import re
import shlex
import subprocess

from support import HADLEY, ROOT, ProgramTest

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Docs(ProgramTest):
    def test_every_link_has_its_page_and_heading(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\(((?!http)[\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors_of(target))

    def test_each_part_of_a_paper_has_a_command_that_works(self):
        (self.folder / "examples").symlink_to(ROOT / "examples")
        commands = re.findall(r"\| `hadley ([^`]*)`", (ROOT / "docs/papers.md").read_text())
        self.assertGreater(len(commands), 15)
        for words in map(shlex.split, commands):
            with self.subTest(words):
                brief = ["--no-browser", "--port", "0", "--set", "duration_s=0.1", "--set", "motion.algorithm=washout"]
                self.hadley(*words, *(brief if words[0] == "drive" else []))

    def test_the_man_page_and_completion_know_the_commands(self):
        subprocess.run([HADLEY, "describe-for-build", self.folder], check=True)
        self.assertIn(".SS \\&hadley terrain info", (self.folder / "hadley.1").read_text())
        for words, offer in [("hadley swe", "sweep"), ("hadley run --rea", "--realtime"),
                             ("hadley drive lane", "lane-change"), ("hadley terrain ex", "export"),
                             ("hadley terrain info a.tif --ce", "--cell-m")]:
            typed = f'COMP_WORDS=({words}); COMP_CWORD={words.count(" ")}'
            script = f'. ./hadley.bash; {typed}; _hadley; echo "${{COMPREPLY[@]}}"'
            offered = subprocess.run(["bash", "-c", script], cwd=self.folder, capture_output=True, text=True)
            self.assertEqual(offered.stdout.split(), [offer])

    def test_doctor_times_its_loop_and_has_a_cure_for_each_fault(self):
        result = self.hadley("doctor", "--duration-s", 0.2)
        self.assertGreater(result["lateness_us"]["max"], 0)
        self.assertEqual([finding["subject"] for finding in result["findings"] if not finding["ok"]],
                         [cure["subject"] for cure in result["cures"]])
        self.assertIn("real-time priority", [finding["subject"] for finding in result["findings"]])
