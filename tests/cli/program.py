"""Runs the built program, named by $TREEATLAS, in a scratch folder."""

import csv
import io
import os
import random
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("TREEATLAS", ROOT / "build" / "treeatlas")).resolve()
DATA = ROOT / "tests" / "data"
WASPS = sorted((ROOT / "examples").glob("wasps.run?.t.gz"))


def rows(text):
    return list(csv.reader(io.StringIO(text), delimiter="\t"))


def random_trees(count, leaves):
    draw = random.Random(1)
    lines = []
    for _ in range(count):
        parts = [f"t{i}" for i in range(leaves)]
        while len(parts) > 1:
            first, second = (parts.pop(draw.randrange(len(parts))) for _ in range(2))
            parts.append(f"({first},{second})")
        lines.append(parts[0] + ";\n")
    return "".join(lines)


class ProgramTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")
        return name

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())

    def call(self, *words, status=0, **options):
        command = [PROGRAM, *map(str, words)]
        done = subprocess.run(
            command, cwd=self.folder, capture_output=True, encoding="utf-8", check=False, **options
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def output(self, *words, **options):
        return self.call(*words, **options).stdout

    def refusal(self, *words):
        """The message for bad input, which must leave no output of any kind."""
        before = self.files()
        done = self.call(*words, status=2)
        self.assertEqual((done.stdout, self.files()), ("", before))
        return done.stderr
