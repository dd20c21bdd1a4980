"""With -T 1 no command starts a thread, so none may drop its caller's Context."""

import os
import subprocess
import sys
import unittest

from program import PROGRAM, ROOT, WASPS, ProgramTest

SEASONS = ROOT / "examples" / "seasons.fasta"
# The files are made in setUp. a and b are dated, c and d are rooted but not dated, and the trees
# of gaps lack taxa.
CASES = """
explore a b | explore c d | explore gaps | explore a b -m genealogy | explore c d --sample 50
converge WASPS --thin 10 | converge c d | compare c d --replicates 20 | classify a b
clades c d | clades gaps | summarize a b | summarize gaps | summarize a --method mean
summarize a --method medoid | check a | extract a --trees 1 | dist a | dist a --against b
dist a --trees 1,2 --geodesic 3 | cluster a | cluster a -m bhv --method kmeans | map a
build SEASONS --support 5 | simulate coalescent --leaves 6 -n 200 | reliability --mu 10 --leaves 3
audit -m rf --scale 0.01 --tests saturation | ranked mean a | ranked order a | ranked test a
ranked plot a -o plot.html | subtrees mean a -k 4 -n 5 | subtrees curve a -k 4
subtrees seasons SEASONS -n 5 | subtrees cluster a -k 4 -n 3
summarize gaps --method quartet | weights c
rogues a b | rogues gaps --figure rogues.svg | extract c --arrangement 1:1 --drop-taxa f
"""


@unittest.skipUnless(sys.platform == "linux", "strace is Linux's")
class Threads(ProgramTest):
    def setUp(self):
        super().setUp()
        for seed, name in enumerate("ab"):
            words = ("simulate", "coalescent", "--leaves", 7, "-n", 70, "--seed", seed)
            self.write(name, self.output(*words))
        shapes = [
            f"((({a},{b}),{c}),(e,(f,{d})));\n" for a, b, c, d in ("abcd", "acbd", "bdac", "cdab")
        ]
        shapes.append("((a,b),(c,(e,(f,d))));\n")
        self.write("c", "".join(shapes * 30))
        self.write("d", "".join(shapes[::-1] * 30))
        self.write("gaps", "".join([*shapes, "((a,b),c,(e,f));\n"] * 30))

    def threads_started(self, case, threads):
        files = {"WASPS": WASPS, "SEASONS": [SEASONS]}
        words = [part for word in case.split() for part in files.get(word, [word])]
        for earlier in self.folder.glob("treeatlas.*"):
            earlier.unlink()
        trace = ["strace", "-f", "-o", "calls", "-e", "trace=clone,clone3"]
        done = subprocess.run(
            [*trace, PROGRAM, *words, "-T", str(threads)],
            cwd=self.folder,
            # The leak checker traces the process too, and only one tracer can.
            env={**os.environ, "LSAN_OPTIONS": "detect_leaks=0"},
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        return self.read("calls").count("CLONE_THREAD")

    def test_one_thread_means_one(self):
        for case in CASES.strip().replace("\n", "|").split("|"):
            with self.subTest(case):
                self.assertEqual(self.threads_started(case, 1), 0)

    def test_the_count_sees_a_thread(self):
        if len(os.sched_getaffinity(0)) < 2:
            self.skipTest("needs two cores")
        self.assertGreater(self.threads_started("explore a b", 2), 0)


if __name__ == "__main__":
    unittest.main()
