import json
import unittest

from program import WASPS, ProgramTest


class BurninInCopies(ProgramTest):
    def test_extract_warns_when_it_hides_a_burnin(self):
        words = ("extract", WASPS[0], "-o", "one.nwk")
        self.assertIn("is still in", self.call(*words).stderr)
        for amount in ("0%", "25%"):
            self.assertEqual(self.call(*words, "--burnin", amount).stderr, "")

    def test_pooled_traces_are_still_traces(self):
        self.assertEqual(self.call("extract", *WASPS, "-o", "both.nex").stderr, "")
        self.assertEqual(self.output("summarize", "both.nex"), self.output("summarize", *WASPS))

    def test_a_copy_of_one_whole_trace_is_still_a_trace(self):
        self.assertEqual(self.call("extract", WASPS[0], "-o", "one.nex").stderr, "")
        for thin in (1, 7):
            told = self.call("summarize", "one.nex", "--thin", thin).stderr
            self.assertIn("dropped the first 25%", told)
            self.assertNotIn("warning", told)

    def test_a_burnin_is_never_dropped_twice(self):
        for trees in (100, 102, 103):
            lines = "".join(f"tree gen.{100 * i} = (A,B,(C,D));\n" for i in range(trees))
            trace = self.write("run.t", f"#NEXUS\nbegin trees;\n{lines}end;\n")
            for gone, thin in (("25%", 1), ("25%", 7), ("10%", 1), ("50%", 1)):
                self.call("extract", trace, "--burnin", gone, "--thin", thin, "-o", "post.nex")
                once = ("--burnin", max(gone, "25%"), "--thin", thin)
                expected = json.loads(self.output("summarize", trace, *once, "--json"))["trees"]
                for again in ((), ("--burnin", "25%")):
                    done = self.call("summarize", "post.nex", *again, "--json")
                    self.assertEqual(json.loads(done.stdout)["trees"], expected)
                    self.assertIn("post.nex starts at state", done.stderr)


if __name__ == "__main__":
    unittest.main()
