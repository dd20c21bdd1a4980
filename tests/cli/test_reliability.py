import json
import unittest

from program import ProgramTest, rows

WORKED = """\ta\tb\tc\td\t<e>
a\t0\t6\t16\t14\t18
b\t6\t0\t18\t16\t20
c\t16\t18\t0\t4\t12
d\t14\t16\t4\t0\t10
<e>\t18\t20\t12\t10\t0
"""


class Reliability(ProgramTest):
    def json(self, *words, **options):
        return json.loads(self.output("reliability", *words, "--json", **options))

    def test_three_leaves_are_exact(self):
        self.assertIn("0.1159133735", self.output("reliability", "--mu", 10, "--leaves", 3))
        found = self.json("--mu", 10, "--leaves", 3)
        self.assertAlmostEqual(found["p_wrong"], 0.1159133735, places=10)
        self.assertEqual(found["expected_symmetric_difference"], 2 * found["p_wrong"])

    def test_simulated_distances_pipe_in_and_threads_change_nothing(self):
        model = ("wright-fisher", "--population", 10000, "--leaves", 20, "--mu", 50)
        matrix = self.output("simulate", *model, "--distances")
        one, two = (self.json("-", "-T", t, "--replicates", 2000, input=matrix) for t in (1, 2))
        self.assertEqual({**one, "command": ""}, {**two, "command": ""})
        # Two typical leaves are two units of time apart, so a unit has half of their mutations.
        self.assertTrue(one["mu_interval"][0] < 25 < one["mu_interval"][1])
        self.assertEqual((len(one["clades"]), one["clock_like"]), (18, True))

    def test_a_report_has_a_table_behind_each_plot_and_a_tree_that_reads_back(self):
        matrix = self.write("m.tsv", WORKED)
        self.call("reliability", "--matrix", matrix, "--prefix", "p")
        self.assertAlmostEqual(json.loads(self.read("p.json"))["mu"], 30 / 77)
        for name in ("topology", "differences", "two_leaves", "three_leaves", "clades", "tree"):
            self.assertGreater(len(rows(self.read(f"p.{name}.tsv"))), 3)
        self.assertNotIn("<e>", self.read("p.html"))
        self.assertEqual(self.output("reliability", matrix, "--tree"), self.read("p.nwk"))
        self.assertEqual(len(json.loads(self.output("check", "p.nwk", "--json"))["taxa"]), 5)
        self.assertIn("--redo", self.refusal("reliability", matrix, "--prefix", "p"))

    def test_a_list_of_rates_gives_each_ones_errors_and_their_curves(self):
        words = ("--mu", "10,1,100", "--leaves", 10)
        rates = self.json(*words)["rates"]
        self.assertEqual(rates["mu"], [1, 10, 100])
        published = ((0.3647245720, 11.42), (0.1159133735, 4.90), (0.0329426427, 1.46))
        for i, (p_wrong, difference) in enumerate(published):
            self.assertAlmostEqual(rates["p_wrong"][i], p_wrong, places=10)
            self.assertAlmostEqual(rates["expected_symmetric_difference"][i], difference, delta=0.1)
        self.call("reliability", *words, "--prefix", "p", "--figures", ".")
        self.assertEqual(len(rows(self.read("p.rates.tsv"))), 4)
        self.assertIn("mu = 100", self.read("dates.svg"))
        self.assertIn("Wrong clades, of 8", self.read("clades.svg"))
        self.assertIn("one rate", self.refusal("reliability", self.write("m", WORKED), *words[:2]))
        self.assertIn("'x'", self.refusal("reliability", "--mu", "1,x"))

    def test_what_cannot_be_judged_is_refused(self):
        words = ("simulate", "coalescent", "--leaves", 9, "--distances")
        exact = self.write("exact.tsv", self.output(*words))
        self.assertIn("no noise", self.refusal("reliability", exact))
        self.assertIsNone(self.json(exact, "--mu", 20)["mu_estimate"])
        gap = self.write("gap.tsv", WORKED.replace("\t12", "\tNA"))
        self.assertRegex(self.refusal("reliability", gap), "line 6.*missing")
        self.assertIn("--mu", self.refusal("reliability"))
        self.assertIn("5000", self.refusal("reliability", "--mu", 1, "--leaves", 5001))


class Simulate(ProgramTest):
    def test_a_genetic_matrix_tends_to_the_genealogical_one_of_its_seed(self):
        for model in (("coalescent",), ("wright-fisher", "--population", 10**9)):
            words = ("simulate", *model, "--leaves", 6, "--distances", "--json")
            times = json.loads(self.output(*words))["distances"]
            changes = json.loads(self.output(*words, "--mu", 1e8))["distances"]
            for time, change in zip(times[0], changes[0], strict=True):
                self.assertAlmostEqual(time, change, delta=1e-3)

    def test_upgma_on_the_distances_gives_back_the_simulated_tree(self):
        for model in (("coalescent",), ("wright-fisher", "--population", 1000)):
            words = ("simulate", *model, "--leaves", 12)
            self.call(*words, "-n", 1, "-o", "true.nwk")
            matrix = self.output(*words, "--distances")
            self.call("build", "-", "--method", "upgma", "-o", "built.nwk", input=matrix)
            apart = rows(self.output("dist", "true.nwk", "built.nwk", "-m", "wrf", "--rooted"))
            self.assertAlmostEqual(float(apart[1][2]), 0, places=9)

    def test_the_histogram_shows_genetic_distances_only_with_mutations(self):
        words = ("simulate", "coalescent", "--leaves", 9, "--figure", "h.svg")
        self.assertIn("--distances", self.refusal(*words))
        self.call(*words, "--distances")
        self.assertNotIn(">genetic<", self.read("h.svg"))
        self.call(*words, "--distances", "--mu", 5)
        self.assertIn(">genetic<", self.read("h.svg"))

    def test_uniform_trees_reach_every_topology(self):
        for more, count in (((), 3), (("--rooted",), 15)):
            trees = self.output("simulate", "uniform", "--leaves", 4, "-n", 200, *more)
            matrix = rows(self.output("dist", "-", "-m", "rf", *more, input=trees))
            self.assertEqual(len({tuple(row[1:]) for row in matrix[1:]}), count)

    def test_a_walk_starts_at_its_centre_and_always_moves(self):
        start = self.write("start.nwk", "((a,b),((c,d),(e,f)));")
        self.call("simulate", "spr-walk", "--centre", start, "-n", 9, "-o", "walk.nwk")
        matrix = rows(self.output("dist", start, "walk.nwk", "-m", "rf"))[1:]
        steps = [float(matrix[i][i + 2]) for i in range(9)]
        self.assertEqual([step > 0 for step in steps], [False] + [True] * 8)

    def test_options_of_another_model_are_refused(self):
        for words, hint in (
            (("uniform", "--mu", 1), "--mu"),
            (("coalescent", "--population", 9), "--size"),
            (("coalescent", "--distances", "-n", 2), "one tree"),
            (("wright-fisher", "--population", 4), "sample"),
            (("wright-fisher", "--mu", 11), "twice"),
        ):
            self.assertIn(hint, self.refusal("simulate", *words, "--leaves", 5))


if __name__ == "__main__":
    unittest.main()
