"""Runs the manual's studies as a reader would, and checks that they make what they promise."""

import os
import re
import subprocess
import unittest

from program import PROGRAM, ROOT, ProgramTest


class Studies(ProgramTest):
    def test_each_study_runs_and_writes_the_figures_that_it_names(self):
        pages = sorted((ROOT / "docs").glob("study-*.md"))
        self.assertTrue(pages)
        path = f"{PROGRAM.parent}{os.pathsep}{os.environ['PATH']}"
        for page in pages:
            with self.subTest(page.name):
                folder = self.folder / page.stem
                folder.mkdir()
                (folder / "examples").symlink_to(ROOT / "examples")
                text = page.read_text(encoding="utf-8")
                script = "".join(re.findall(r"^```sh\n(.*?)^```", text, re.DOTALL | re.MULTILINE))
                done = subprocess.run(
                    ["bash", "-euo", "pipefail", "-c", script],
                    cwd=folder,
                    env={**os.environ, "PATH": path},
                    capture_output=True,
                    text=True,
                    check=False,
                )
                self.assertEqual(done.returncode, 0, done.stderr)
                named = re.findall(r"`([\w./-]+\.(?:svg|html))`", text)
                self.assertTrue(named)
                self.assertEqual([name for name in named if not (folder / name).exists()], [])


if __name__ == "__main__":
    unittest.main()
