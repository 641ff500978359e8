import hadley
from support import ProgramTest, overrides


class Dataset(ProgramTest):
    def test_python_carries_on_the_programs_data_set(self):
        size = {"stereo.width": 32, "stereo.height": 16}
        for out, frames in ("part", 1), ("whole", 2):
            self.hadley("dataset", "flat", *overrides(**size), "--frames", frames, "--out", out)
        result = hadley.dataset("flat", size, frames=2, out=self.folder / "part")
        self.assertEqual((result["frames"], result["new_frames"], result["warnings"]), (2, 1, []))
        for name in "annotations.json", "images/000001.png":
            self.assertEqual((self.folder / "part" / name).read_bytes(), (self.folder / "whole" / name).read_bytes())
        for cause, options in [("frames", {"frames": 0}), ("jobs", {"jobs": -1}), ("stereo.height = 16", {})]:
            self.assertRaisesRegex(hadley.InputError, cause, hadley.dataset, "flat", out=self.folder / "part",
                                   **options)
