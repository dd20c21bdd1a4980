"""Every command agrees on what the trees are: dated or not, rooted or not."""

import json
import random
import re
import unittest

from program import DATA, ProgramTest, rows

# One unrooted topology, dated, with the root in two places.
LADDER = "((((A:1,B:1):1,C:2):1,D:3):1,E:4);\n"
REROOTED = "((((E:1,D:1):1,C:2):1,B:3):1,A:4);\n"


def root_height(summary):
    return float(re.findall(r"height_median=([\d.e+-]+)", summary)[-1])


class Sample(ProgramTest):
    def json(self, *words):
        return json.loads(self.output(*words, "--json"))

    def report(self, *words):
        self.call(*words, "--prefix", "p", "--redo")
        return json.loads(self.read("p.json"))

    def test_clock_trees_are_put_in_time_once(self):
        clock = DATA / "clockrate.t"
        self.call("extract", clock, "-o", "copy.nex")
        for name in (clock, "copy.nex"):
            summary = self.output("summarize", name, "--burnin", "0%", "--format", "nexus")
            self.assertEqual(root_height(summary), 20)
            self.assertEqual(rows(self.output("dist", name, "-m", "genealogy"))[1][2], "0")

    def test_rounded_clock_trees_keep_their_leaves_level(self):
        draw = random.Random(1)
        lines = []
        for i in range(50):
            rate = float(f"{draw.uniform(0.001, 0.02):.6e}")
            a, b, c = sorted(draw.uniform(1, 50) * rate for _ in range(3))
            tree = f"(((A:{a:e},B:{a:e}):{b - a:e},C:{b:e}):{c - b:e},D:{c:e});"
            lines.append(f"tree gen.{i} = [&R] [&clockrate={rate:e}] {tree}\n")
        self.write("run.t", f"#NEXUS\nbegin trees;\n{''.join(lines)}end;\n")
        self.call("extract", "run.t", "--burnin", "0%", "-o", "copy.nwk")
        for name in ("run.t", "copy.nwk"):
            matrix = rows(self.output("dist", name, "-m", "ranked"))
            self.assertEqual({cell for row in matrix[1:] for cell in row[1:]}, {"0"})

    def test_dated_trees_are_rooted_in_every_analysis(self):
        runs = self.write("a.nwk", LADDER * 300), self.write("b.nwk", REROOTED * 300)
        self.assertFalse(self.report("converge", *runs)["converged"])
        self.assertEqual(self.report("explore", *runs)["unique_topologies"], 2)
        self.assertEqual(self.report("explore", *runs, "--unrooted")["unique_topologies"], 1)
        for more, largest in (((), 1), (("--unrooted",), 0)):
            header, *body = rows(self.output("clades", *runs, *more))
            differences = [float(row[header.index("difference")]) for row in body]
            self.assertEqual(max(differences, default=0), largest)
        self.assertEqual(rows(self.output("dist", *runs, "-m", "rf"))[1][-1], "0")
        self.assertIn("not both", self.refusal("explore", *runs, "--rooted", "--unrooted"))

    def test_only_evidence_makes_trees_dated(self):
        def is_rooted(text, *more):
            return self.json("summarize", self.write("t.nwk", text), *more)["rooted"]

        tip_dated = "((A:1,B:2):2,(C:1,D:3):1);((A:2,C:1):1,(B:2,D:2):2);"
        self.assertTrue(is_rooted(tip_dated))
        self.assertFalse(is_rooted(tip_dated.replace("D:2", "D:2.5")))
        self.assertFalse(is_rooted(tip_dated, "--unrooted"))
        self.assertFalse(is_rooted("((A:0,B:0):0,(C:0,D:0):0);((A:0,C:0):0,(B:0,D:0):0);"))

    def test_rounding_and_a_root_of_three_leave_trees_dated(self):
        draw = random.Random(1)
        lines = ["(A:1,B:1,(C:0.5,D:0.5):0.5);"]
        for _ in range(30):
            a, b, c = sorted(draw.uniform(1, 3) for _ in range(3))
            lines.append(f"(((A:{a:.2f},B:{a:.2f}):{b - a:.2f},C:{b:.2f}):{c - b:.2f},D:{c:.2f});")
        self.assertEqual(
            self.json("summarize", self.write("t.nwk", "".join(lines)))["heights"], "ca"
        )
        self.assertTrue(self.report("explore", "t.nwk")["rooted"])

    def test_trees_whose_roots_move_have_no_ages(self):
        lines = "".join(f"tree STATE_{i} = {LADDER}" for i in range(20))
        self.write("t.trees", f"#NEXUS\nbegin trees;\n{lines}end;\n")
        for outgroup, heights in (("E", "ca"), ("A", "none")):
            found = self.json("summarize", "t.trees", "--outgroup", outgroup)
            self.assertEqual(found["heights"], heights)

    def test_a_summary_keeps_a_shared_root(self):
        beside_out = r"^\(Out,\(.*\)1?\);$|^\(\(.*\)1?,Out\);$"
        self.assertRegex(self.output("summarize", DATA / "shared_root.nwk"), beside_out)
        self.call("explore", DATA / "shared_root.nwk", "--prefix", "p")
        self.assertRegex(self.read("p.consensus.nwk"), beside_out)
        self.assertFalse(self.json("summarize", DATA / "shared_root.nwk", "--unrooted")["rooted"])

    def test_an_edge_of_length_0_is_no_split(self):
        text = "((A:1,B:1):0,C:2,(D:1,E:3):1);((A:1,C:2):0,B:1,(D:1,E:3):1);"
        self.write("zero.nwk", text * 3)
        self.assertEqual(self.report("explore", "zero.nwk", "-m", "rf")["unique_topologies"], 1)
        self.assertEqual(rows(self.output("dist", "zero.nwk", "-m", "rf"))[1][2], "2")
        self.assertIn("(A:1,B:1):0,", self.output("extract", "zero.nwk"))
        self.write("bare.nwk", "((A:0,B:0):0,C:0,(D:0,E:0):0);" * 2)
        self.assertIn("(A:0,B:0)1", self.output("summarize", "bare.nwk"))


if __name__ == "__main__":
    unittest.main()
