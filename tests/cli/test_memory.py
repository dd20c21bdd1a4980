"""--memory is kept, or the command refuses; and large sets take the large-sample route."""

import json
import subprocess
import sys
import unittest

from program import PROGRAM, WASPS, ProgramTest, random_trees, rows

SANITIZED = b"__asan_init" in PROGRAM.read_bytes()
# A child's peak starts from its parent's, so a fresh and small parent measures it.
MEASURE = """
import resource, subprocess, sys
status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
print(status, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@unittest.skipIf(SANITIZED or sys.platform != "linux", "only Linux can hold a process to a budget")
class Budget(ProgramTest):
    def within(self, megabytes, *words):
        """The exit status and the messages of a run, which must keep to its budget."""
        command = [sys.executable, "-c", MEASURE, PROGRAM, *words, f"--memory={megabytes}M", "-T2"]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=True)
        status, kilobytes = map(int, done.stdout.split())
        self.assertLessEqual(kilobytes, 1024 * megabytes, words)
        return status, done.stderr

    def test_many_trees_are_sampled_within_it(self):
        self.write("x.nwk", random_trees(3000, 12))
        for words in (["explore"], ["cluster"], ["map"], ["summarize", "--method", "medoid"]):
            status, said = self.within(50, *words, "x.nwk")
            self.assertEqual(status, 0, said)

    def test_trees_larger_than_it_are_kept_on_disk(self):
        self.write("x.nwk", random_trees(40, 500) * 125)
        status, said = self.within(60, "map", "x.nwk", "-m", "rf", "-o", "small.tsv")
        self.assertEqual(status, 0, said)
        self.assertEqual(self.read("small.tsv"), self.output("map", "x.nwk", "-m", "rf"))

    def test_what_cannot_fit_is_refused_and_leaves_nothing(self):
        self.write("x.nwk", random_trees(2, 6000))
        status, said = self.within(40, "dist", "x.nwk", "-m", "ms", "-o", "d.tsv")
        self.assertEqual((status, self.files()), (2, ["x.nwk"]))
        self.assertRegex(said, "needs .*memory")

    def test_a_budget_below_the_programs_own_needs_is_not_promised(self):
        said = self.call("check", *WASPS, "--memory", "2M").stderr
        self.assertIn("may go over --memory", said)


class Sampled(ProgramTest):
    def test_cluster_map_and_the_medoid_say_that_they_sampled(self):
        for words in (["cluster"], ["map"], ["summarize", "--method", "medoid"]):
            runs = [self.call(*words, *WASPS, "--sample", 60, "--json", "-T", n) for n in (1, 2)]
            self.assertIn("As --sample asks", runs[0].stderr)
            first, second = (json.loads(run.stdout) for run in runs)
            self.assertEqual(first["sample"]["size"], 60)
            self.assertEqual({**first, "command": ""}, {**second, "command": ""})
        self.assertEqual(len(rows(self.output("map", *WASPS, "--sample", 60))), 1503)

    def test_named_landmarks_cannot_be_sampled(self):
        words = ["map", *WASPS, "--method", "landmarks", "--landmarks", "1,2", "--sample", 60]
        self.assertIn("leave out --sample", self.refusal(*words))


if __name__ == "__main__":
    unittest.main()
