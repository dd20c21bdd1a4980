"""The C++ example in the manual of the last release still builds and runs."""

import re
import subprocess

from program import PROGRAM, ROOT, WASPS, ProgramTest


class Released(ProgramTest):
    def test_its_cmake_project_builds_and_runs(self):
        page = (ROOT / "tests" / "packages" / "released" / "cpp.md").read_text()
        blocks = dict(re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL))
        self.write("CMakeLists.txt", blocks["cmake"])
        self.write("example.cpp", blocks["cpp"])
        for words in (
            ["cmake", "--install", PROGRAM.parent, "--prefix", "prefix"],
            ["cmake", "-B", "out", f"-DCMAKE_PREFIX_PATH={self.folder / 'prefix'}"],
            ["cmake", "--build", "out"],
            ["out/example", *WASPS],
        ):
            done = subprocess.run(
                words, cwd=self.folder, capture_output=True, text=True, check=False
            )
            self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertIn("1502 trees of 32 taxa", done.stdout)
