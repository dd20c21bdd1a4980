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

    def test_warns_of_a_second_burnin(self):
        lines = "".join(f"tree gen.{100 * i} = (A,B,(C,D));\n" for i in range(100))
        trace = self.write("run.t", f"#NEXUS\nbegin trees;\n{lines}end;\n")
        told = self.call("extract", trace, "--burnin", "25%", "-o", "post.nex").stderr
        self.assertIn("--burnin 0%", told)
        told = self.call("summarize", "post.nex", "--thin", 3).stderr
        self.assertIn("post.nex starts near state 2500,", told)
        self.assertEqual(self.call("summarize", "post.nex", "--burnin", "0%").stderr, "")


if __name__ == "__main__":
    unittest.main()
