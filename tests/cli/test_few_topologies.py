import json
import unittest

from program import ProgramTest

FIRST = "(((A,B),(C,D)),((E,F),(G,H)));\n"
NEAR = "((A,(B,(C,D))),((E,F),(G,H)));\n"
SECOND = "(((A,E),(C,G)),((B,F),(D,H)));\n"


class FewTopologies(ProgramTest):
    def pair(self, first, second):
        return self.write("a.nwk", first), self.write("b.nwk", second)

    def explore(self, first, second):
        return self.output("explore", *self.pair(first, second), "--redo")

    def test_gives_frequencies_and_says_that_the_files_differ(self):
        for copies in (5, 100):
            text = self.explore(FIRST * copies, SECOND * 3 * copies)
            self.assertIn("75% like tree b.nwk:1 and 25% like tree a.nwk:1.", text)
            self.assertIn("files differ: cluster 1 holds 100% of b but 0% of a.", text)

    def test_files_with_the_same_mixture_do_not_differ(self):
        text = self.explore((FIRST + SECOND) * 20, (SECOND + FIRST) * 20)
        self.assertIn("50% like tree a.nwk:1 and 50% like tree a.nwk:2.", text)
        self.assertNotIn("files differ", text)

    def test_frequencies_honour_weights(self):
        text = self.explore("[&W 1] " + FIRST, "[&W 9] " + SECOND)
        self.assertIn("90% like tree b.nwk", text)
        self.assertNotIn("differ", text)

    def modes(self, trees):
        found = json.loads(self.output("summarize", self.write("t.nwk", trees), "--json"))
        return [(round(mode["share"], 2), mode["newick"].count("(")) for mode in found["modes"]]

    def test_distant_topologies_are_summarised_apart(self):
        self.assertEqual(self.modes((FIRST + SECOND) * 50), [(0.5, 6), (0.5, 6)])
        self.assertEqual(self.modes((FIRST + NEAR + SECOND) * 500), [(0.67, 5), (0.33, 6)])
        self.assertEqual(
            self.modes(f"[&W 0.3] {FIRST}[&W 0.699] {SECOND}[&W 0.001] {NEAR}"),
            [(0.7, 6), (0.3, 6)],
        )

    def test_neighbours_and_very_rare_topologies_are_no_modes(self):
        for trees in ((FIRST + NEAR) * 50, (FIRST + SECOND) * 3, FIRST * 990 + SECOND * 10):
            self.assertEqual(self.modes(trees), [])
        self.assertEqual(self.modes((FIRST + SECOND) * 9), [(0.5, 6), (0.5, 6)])
        self.assertEqual(self.modes(FIRST * 970 + SECOND * 30), [(0.97, 6), (0.03, 6)])

    def test_trees_that_differ_only_in_their_roots_point_to_rooted(self):
        hint = "As rooted trees they have 2 topologies; add --rooted"
        for command in ("explore", "compare"):
            files = self.pair("((A,B),C);\n" * 10, "((A,C),B);\n" * 10)
            self.assertIn(hint, self.output(command, *files, "--redo"))
            self.assertRegex(
                self.output(command, *files, "--redo", "--rooted"), "The (files|groups) differ"
            )
            files = self.pair("((A,B),C);\n" * 10, "(C,(B,A));\n" * 10)
            self.assertNotIn("rooted", self.output(command, *files, "--redo"))


if __name__ == "__main__":
    unittest.main()
