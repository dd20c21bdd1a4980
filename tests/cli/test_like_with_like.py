"""What `compare`, `clades` and `classify` say of ages, lengths, order, gaps and single trees."""

import json
import random
import unittest

from program import ProgramTest, rows

WHOLE = "(((a,b),(c,d)),((e,f),(g,h)));\n"
PRUNED = "((a,(c,d)),((e,f),(g,h)));\n"
CHOICES = ("(({0}1,{0}2),{0}3)", "(({0}1,{0}3),{0}2)", "(({0}2,{0}3),{0}1)")


class Groups(ProgramTest):
    def setUp(self):
        super().setUp()
        self.draw = random.Random(1)

    def compare(self, *words):
        self.call("compare", *words, "--redo", "--replicates", 20, "--permutations", 199)
        result = json.loads(self.read("treeatlas.json"))
        return result, " ".join(result["verdict"])

    def json(self, *words):
        return json.loads(self.output(*words, "--json"))

    def files_of(self, *groups):
        return [
            self.write(f"{name}.nwk", "".join(g)) for name, g in zip("xyz", groups, strict=False)
        ]

    def chain(self, count, refresh):
        """Six three-way choices, each of which is drawn again with this chance."""
        state = [self.draw.choice(CHOICES) for _ in range(6)]
        for _ in range(count):
            state = [
                self.draw.choice(CHOICES) if self.draw.random() < refresh else s for s in state
            ]
            parts = [s.format(name) for s, name in zip(state, "pqrstu", strict=True)]
            yield "(({},{}),({},{}),({},{}));\n".format(*parts)

    def dated(self, count, root=5.0, ab=1.0):
        for _ in range(count):
            r, x, y, z = (age * self.draw.uniform(0.9, 1.1) for age in (root, ab, 2, 3))
            left = f"((a:{x},b:{x}):{z - x},c:{z}):{r - z}"
            yield f"({left},((d:0.5,e:0.5):{y - 0.5},f:{y}):{r - y});\n"

    def undated(self, count, to_c=1.0, scale=1.0):
        for _ in range(count):
            lengths = [scale * self.draw.uniform(0.8, 1.2) for _ in range(9)]
            lengths[3] *= to_c
            yield "((a:{},b:{}):{},(c:{},d:{}):{},(e:{},f:{}):{});\n".format(*lengths)

    def test_ages_differ_where_topology_does_not(self):
        result, said = self.compare(*self.files_of(self.dated(30), self.dated(30, root=13)))
        self.assertEqual((result["differ_in"], result["named_clades"]), (["heights"], []))
        self.assertRegex(said, r"The root is older in y.nwk, 1[23][.\d]* against [45]")
        result, said = self.compare(*self.files_of(self.dated(30, ab=2), self.dated(30)))
        self.assertIn("The clade (a and b) is older in x.nwk", said)
        self.assertNotIn("root is", said)
        result, _ = self.compare(*self.files_of(self.dated(30), self.dated(30)))
        self.assertEqual((result["compared"], result["differ_in"]), (["topology", "heights"], []))

    def test_names_the_branch_that_is_longer(self):
        for metric in ("cid", "bhv"):
            files = self.files_of(self.undated(20), self.undated(20, to_c=1.6))
            result, said = self.compare(*files, "-m", metric)
            self.assertEqual(result["differ_in"], ["lengths"])
            self.assertIn("branch to c is longer in y.nwk", said)
            self.assertEqual(rows(self.read("treeatlas.lengths.tsv"))[2][:2], ["length", "c"])

    def test_rounding_of_one_tree_is_no_difference(self):
        tree = "((a:{0},b:1):1,(c:1,d:2):1,(e:1,f:3):1);\n"
        files = self.files_of([tree.format("0.333333")] * 20, [tree.format("0.33333333")] * 20)
        self.assertEqual(self.compare(*files)[0]["differ_in"], [])

    def test_says_when_it_has_only_topology(self):
        result, said = self.compare(*self.files_of(self.chain(20, 1), self.chain(20, 1)))
        self.assertEqual(result["compared"], ["topology"])
        self.assertIn("Only topology was compared", said)

    def test_one_tree_against_many(self):
        def placed(tree):
            result, said = self.compare(*self.files_of(tree, self.dated(300)))
            return result["differ_in"], result["named_clades"], said

        self.assertEqual(placed(self.dated(1))[:2], ([], []))
        self.assertEqual(placed(self.dated(1, root=9))[0], ["heights"])
        differ_in, named, said = placed(
            [next(self.dated(1)).replace("b", "#").replace("c", "b").replace("#", "c")]
        )
        self.assertEqual((differ_in, named), (["topology"], [["a", "b"]]))
        self.assertIn("The tree x.nwk lies outside the trees of y.nwk", said)
        self.assertIn(
            "only one tree", self.refusal("compare", *self.files_of(WHOLE, WHOLE), "--redo")
        )

    def test_a_chain_is_a_chain_in_any_format(self):
        runs = [list(self.chain(300, 0.1)) for _ in range(2)]
        plain = self.files_of(*runs)
        traces = [
            self.write(
                f"{name}.t",
                "#NEXUS\nbegin trees;\n"
                + "".join(f"tree STATE_{i} = {t}" for i, t in enumerate(run))
                + "end;",
            )
            for name, run in zip("xy", runs, strict=True)
        ]
        result, said = self.compare(*plain)
        same = self.compare(*traces, "--burnin", "0%")[0]
        self.assertEqual((result["tests"], result["differ_in"]), (same["tests"], []))
        self.assertIn("Neighbouring trees are alike", said)
        for chain in result["chains"]:
            # The allowance for drift makes the estimate of a short chain err low.
            self.assertTrue(1 / 3 < chain["effective_size"] / (300 * 0.1 / 1.9) < 1.5, chain)
        clades = self.json("clades", *plain)
        self.assertEqual(clades["named_clades"], [])
        low, high = clades["clades"][0]["intervals"][0]
        self.assertGreater(high - low, 0.3)
        self.assertIn("do not rely", " ".join(self.json("classify", *plain)["verdict"]))

    def test_a_chain_of_nearly_one_topology_keeps_its_trees(self):
        other = WHOLE.replace("b", "#").replace("c", "b").replace("#", "c")
        result, _ = self.compare(*self.files_of([other] * 3 + [WHOLE] * 297, [other] * 300))
        self.assertLess(max(chain["lag"] for chain in result["chains"]), 10)
        self.assertEqual((result["p_value"], result["differ_in"]), (0.005, ["topology"]))

    def test_a_missing_taxon_is_no_difference(self):
        for second in ([PRUNED] * 10, [PRUNED] * 7 + [WHOLE] * 3):
            files = self.files_of([WHOLE] * 10, second)
            found = self.json("clades", *files)
            self.assertEqual({clade["difference"] for clade in found["clades"]}, {0})
            self.assertEqual(self.compare(*files)[0]["differ_in"], [])
        apart = self.files_of([WHOLE] * 10, [WHOLE.upper()] * 10)
        self.assertIn("too few taxa", self.refusal("clades", *apart))

    def test_a_missing_outgroup_makes_no_root_younger(self):
        inner = [f"({t.strip()[:-1]}:{9 - self.height(t)},out:9);\n" for t in self.dated(30)]
        result, said = self.compare(*self.files_of(inner, self.dated(30)))
        self.assertEqual((result["compared"], result["differ_in"]), (["topology", "heights"], []))
        self.assertIn("without out", said)

    @staticmethod
    def height(tree):
        to_f, above = tree.rsplit("f:", 1)[1].rstrip(");\n").split("):")
        return float(to_f) + float(above)

    def test_files_of_one_tree_are_one_set(self):
        files = [self.write(f"{i}.nwk", tree) for i, tree in enumerate(self.chain(60, 1))]
        self.assertEqual(self.json("clades", *files)["groups"], [{"name": "all", "trees": 60}])

    def test_no_interval_excludes_its_estimate(self):
        trees = list(self.undated(12))
        result, _ = self.compare(*self.files_of(trees, trees), "-m", "bhv")
        low, high = result["interval"]
        self.assertTrue(low <= result["centroid_distance"] <= high)

    def test_a_column_of_numbers_is_tested_for_a_trend(self):
        ages = self.draw.sample(range(20, 80), 30)
        table = "name\tage\ttree\n" + "".join(
            f"p{age}\t{age}\t{next(self.undated(1, to_c=age / 30))}" for age in ages
        )
        result, said = self.compare(self.write("t.tsv", table), "--by", "age", "-m", "bhv")
        self.assertEqual([group["trees"] for group in result["groups"]], [15, 15])
        self.assertEqual(result["tests"]["trend"]["p_value"], 0.005)
        self.assertIn("follow a trend along age", said)

    def test_says_when_a_few_large_trees_drive_a_difference(self):
        large = [*self.undated(12), *self.undated(8, scale=30)]
        self.draw.shuffle(large)
        result, said = self.compare(*self.files_of(self.undated(40), large), "-m", "bhv")
        self.assertEqual(len(result["large_trees"]), 8)
        self.assertIn("drive the difference", said)
        self.assertGreater(result["tests"]["proportions"]["p_value"], 0.05)

    def test_the_map_is_as_good_as_that_of_explore(self):
        files = self.files_of(self.chain(80, 0.2), self.chain(80, 0.2))
        view = self.compare(*files)[0]["view"]
        self.call("explore", *files, "--prefix", "e")
        quality = json.loads(self.read("e.json"))["map"]
        self.assertAlmostEqual(view["trustworthiness"], quality["trustworthiness"][1])


if __name__ == "__main__":
    unittest.main()
