"""`clades` on clades and trees that the user names."""

import json
import random
import statistics
import unittest

from program import DATA, ProgramTest, rows

TOGETHER = "(((A:1,B:1):1,C:2):1,(D:2,E:2):1);\n"
APART = "(((A:1,C:1):1,B:2):1,(D:2,E:2):1);\n"


class Hypotheses(ProgramTest):
    def json(self, *words):
        return json.loads(self.output("clades", *words, "--json"))

    def test_a_clade_has_a_probability_and_an_age_in_each_run(self):
        self.write("a", TOGETHER * 9 + APART)
        self.write("b", TOGETHER * 3 + APART * 7)
        found = self.json("a", "b", "--clade", "A,B", "--clade", "E,D")
        first, second = found["asked"]
        self.assertEqual((first["taxa"], first["frequency"]), (["A", "B"], 0.6))
        self.assertEqual((first["age"]["median"], first["age"]["mean"]), (1, 1.4))
        by_run = [(run["frequency"], run["age"]["median"]) for run in first["groups"]]
        self.assertEqual(by_run, [(0.9, 1), (0.3, 2)])
        self.assertEqual(self.json("a", "b", "--clade", "A", "--clade", "B")["asked"], [first])
        self.assertEqual(first["intruders"], [{"taxon": "C", "frequency": 0.4}])
        self.assertEqual((second["frequency"], second["error"]), (1, None))
        self.assertIn("(A and B) form a clade in 60% of the 20 trees", found["verdict"][0])
        table = rows(self.output("clades", "a", "b", "--clade", "A,B", "--last-date", 2000))
        self.assertEqual(
            [row[table[0].index("date_median")] for row in table[1:]], ["1999", "1999", "1998"]
        )

    def test_the_error_matches_the_scatter_of_sticky_chains(self):
        draw, state = random.Random(1), 0
        for run in range(40):
            lines = []
            for _ in range(600):
                state ^= draw.random() < 0.05
                lines.append((TOGETHER, APART)[state])
            self.write(f"{run}.nwk", "".join(lines))
        runs = self.json(*self.files(), "--clade", "A,B")["asked"][0]["groups"]
        stated = statistics.mean(run["error"] for run in runs)
        # The frequency of such a chain has the standard error sqrt(19 / 4 / 600).
        self.assertAlmostEqual(stated, 0.089, delta=0.015)
        self.assertAlmostEqual(
            stated, statistics.stdev(run["frequency"] for run in runs), delta=0.03
        )

    def test_clades_come_from_a_column(self):
        trees = self.write("t", TOGETHER * 3 + APART)
        self.write("taxa.csv", "genus,name\nOak,A\noak,B\nFir,C\nElm,D\nElm,E\n")
        found = self.json(trees, "--taxon-meta", "taxa.csv", "--clade-column", "genus")
        self.assertEqual(
            [(c["name"], c["frequency"]) for c in found["asked"]], [("Oak", 0.75), ("Elm", 1)]
        )
        self.assertIn("Fir", found["caveats"][0])

    def test_unrooted_weighted_and_incomplete_trees(self):
        trees = self.write("t", "[&W 3] (A,B,(C,(D,E)));(A,C,(B,(D,E)));(A,C,(D,E));")
        found = self.json(trees, "--clade", "A,B", "--clade", "C,D,E")["asked"]
        self.assertEqual(
            [(c["frequency"], c["trees"], c["age"]) for c in found], [(0.75, 2, None)] * 2
        )

    def test_ages_follow_a_tip_of_known_age(self):
        words = (DATA / "all_fossils.trees", "--burnin", "0%", "--clade", "Ash,Cedar")
        age = self.json(*words, "--tip-age", "Dogwood=70")["asked"][0]["age"]
        self.assertEqual((age["lower"], age["upper"]), (80, 80))
        self.assertIn("--tip-age", self.json(*words)["caveats"][0])

    def test_topologies_and_a_given_tree(self):
        trees = self.write("t", TOGETHER * 98 + APART * 2)
        found = self.json(trees, "--topologies", "--tree", self.write("g", "((D,E),(B,(C,A)));"))
        self.assertEqual((found["credible_set"], found["topologies"]["frequency"]), (1, [0.98]))
        given = found["asked_trees"][0]
        self.assertEqual((given["credible"], given["frequency"]), (False, 0.02))
        rejected = [(c["taxa"], c["rival"]) for c in given["clades"] if c["rejected"]]
        self.assertEqual(rejected, [(["A", "C"], ["A", "B"])])
        self.assertEqual(len(rows(self.output("clades", trees, "--topologies", "--top", 5))), 3)
        pruned = self.json(trees, "--tree", self.write("g", "((D,E),((X,B),A));"))
        self.assertTrue(pruned["asked_trees"][0]["credible"])
        self.assertIn("without X and C", pruned["caveats"][0])

    def test_refusals(self):
        trees = self.write("t", TOGETHER * 3)
        other = self.write("o", "((X,Y),(Z,A));")
        for words, cause in (
            (("--clade", "A,Q"), "none of the trees"),
            (("--clade-column", "genus"), "--taxon-meta"),
            (("--tree", other), "shares under 3"),
            ((other, "--topologies"), "taxa differ"),
            (("--tip-age", "A=1"), "is for --clade"),
            (("--clade", "A,B", "--clusters"), "--clusters is for"),
        ):
            self.assertIn(cause, self.refusal("clades", trees, *words))


if __name__ == "__main__":
    unittest.main()
