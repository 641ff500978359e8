"""The man page, the shell's completion and `doctor`."""
import os
import subprocess

from support import HADLEY, ProgramTest


class Help(ProgramTest):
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

    def test_doctor_counts_only_the_cores_that_it_may_use(self):
        cores = os.sched_getaffinity(0)
        self.addCleanup(os.sched_setaffinity, 0, cores)
        os.sched_setaffinity(0, {min(cores)})
        self.assertIn("cores", [cure["subject"] for cure in self.hadley("doctor", "--duration-s", 0.1)["cures"]])

    def test_doctor_times_its_loop_and_has_a_cure_for_each_fault(self):
        result = self.hadley("doctor", "--duration-s", 0.2)
        self.assertGreater(result["lateness_us"]["max"], 0)
        self.assertEqual([finding["subject"] for finding in result["findings"] if not finding["ok"]],
                         [cure["subject"] for cure in result["cures"]])
        self.assertIn("real-time priority", [finding["subject"] for finding in result["findings"]])
