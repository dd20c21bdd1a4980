"""Samples with one peak get no clusters or differences, and those with two do."""

import json
import random
import unittest

from program import ProgramTest

TAXA = list("ABCDEFGHIJKLMNOP")


def ladder(taxa):
    text = taxa[0]
    for taxon in taxa[1:]:
        text = f"({text},{taxon})"
    return text + ";\n"


def near(taxa, draw, swaps):
    taxa = list(taxa)
    for i in draw.sample(range(1, len(taxa) - 2), swaps):
        taxa[i], taxa[i + 1] = taxa[i + 1], taxa[i]
    return taxa


def pruned(taxa, draw):
    gone = draw.sample(taxa, 2)
    return ladder([taxon for taxon in taxa if taxon not in gone])


class FalseStructure(ProgramTest):
    def setUp(self):
        super().setUp()
        self.draw = random.Random(1)
        self.other = self.draw.sample(TAXA, len(TAXA))

    def explore(self, *runs):
        files = [self.write(f"{i}.nwk", "".join(trees)) for i, trees in enumerate(runs)]
        self.call("explore", *files, "--redo")
        return json.loads(self.read("treeatlas.json"))

    def modes(self):
        found = json.loads(self.output("summarize", "0.nwk", "--json"))
        return [mode["trees"] for mode in found["modes"]]

    def strays(self, count):
        return [ladder(self.draw.sample(TAXA, len(TAXA))) for _ in range(count)]

    def test_prunings_of_one_peak(self):
        for _ in range(4):
            found = self.explore(
                pruned(near(TAXA, self.draw, int(i % 8 == 0)), self.draw) for i in range(200)
            )
            self.assertEqual((found["clusters"]["k"], found["outliers"], self.modes()), (1, [], []))

    def test_prunings_of_two_peaks(self):
        for copies in (8, 50):
            found = self.explore(pruned(taxa, self.draw) for taxa in [TAXA, self.other] * copies)
            self.assertEqual(found["clusters"]["sizes"], [copies, copies])
            self.assertEqual(self.modes(), [copies, copies])

    def test_one_stretched_cloud_and_two(self):
        for gap, k in ((0, 1), (5, 2)):
            lengths = [self.draw.gauss(20 + gap * (i % 2), 1) for i in range(100)]
            found = self.explore(f"(a:1,b:1,c:{length});" for length in lengths)
            self.assertGreater(found["clusters"]["silhouette"], 0.5)
            self.assertEqual(found["clusters"]["k"], k)

    def test_a_matrix_gets_the_verdict_of_its_trees(self):
        for gap, structure, check in ((0, "none", "gap"), (6, "strong", "silhouette")):
            lengths = [self.draw.gauss(20 + gap * (i % 2), 1) for i in range(100)]
            self.write("t.nwk", "".join(f"(a:1,b:1,c:{length});" for length in lengths))
            self.call("dist", "t.nwk", "-o", "m.tsv")
            for source in (("t.nwk",), ("--matrix", "m.tsv")):
                found = json.loads(self.output("cluster", *source, "--json"))
                self.assertEqual((found["structure"], found["decided_by"]), (structure, check))

    def test_the_json_and_the_methods_name_the_deciding_check(self):
        found = self.explore(f"(a:1,b:1,c:{self.draw.gauss(20, 1)});" for _ in range(100))
        checks = found["clusters"]["checks"]
        self.assertEqual([check["passed"] for check in checks], [True, True, False])
        self.assertEqual((checks[-1]["name"], found["clusters"]["decided_by"]), ("gap", "gap"))
        self.assertIn("The last check failed (gap", self.read("treeatlas.html"))

    def test_summarize_finds_what_explore_promises_in_any_order(self):
        trees = [ladder(TAXA)] * 945 + [ladder(self.other)] * 55
        for seed in range(8):
            self.draw.shuffle(trees)
            self.assertIn("a tree for each", self.explore(trees)["verdict"][-1])
            found = json.loads(self.output("summarize", "0.nwk", "--seed", seed, "--json"))
            self.assertEqual([mode["trees"] for mode in found["modes"]], [945, 55])

    def test_listing_fewer_clades_leaves_the_verdict(self):
        files = self.write("a.nwk", ladder(TAXA) * 9), self.write("b.nwk", ladder(self.other) * 9)
        whole = json.loads(self.output("clades", *files, "--json"))
        top = json.loads(self.output("clades", *files, "--top", 2, "--json"))
        self.assertEqual((top["verdict"], top["clades"]), (whole["verdict"], whole["clades"][:2]))

    def test_a_sample_of_one_stretched_cloud(self):
        trees = "".join(f"(a:1,b:1,c:{self.draw.uniform(1, 9)});" for _ in range(5000))
        for seed in "12345":
            words = ("--sample", "100", "--seed", seed, "--redo")
            self.call("explore", self.write("t.nwk", trees), *words)
            found = json.loads(self.read("treeatlas.json"))["clusters"]
            self.assertEqual((found["k"], found["decided_by"]), (1, "gap"))

    def test_two_common_topologies_among_strays(self):
        found = self.explore([ladder(TAXA), ladder(self.other)] * 45 + self.strays(10))
        self.assertEqual(found["peaks"], [{"tree": 1, "share": 0.45}, {"tree": 2, "share": 0.45}])
        self.assertIn("a tree for each cluster", found["verdict"][-1])
        self.assertEqual(len(self.modes()), 2)

    def test_a_fragment_neither_joins_two_peaks_nor_takes_a_side(self):
        self.explore([ladder(TAXA), ladder(self.other)] * 50 + [ladder(TAXA[:3])])
        self.assertEqual(self.modes(), [50, 50])

    def test_a_fragment_is_left_out_and_not_the_one_other_topology(self):
        found = self.explore([ladder(TAXA)] * 20 + [ladder(TAXA[:3])])
        self.assertEqual(found["missing"]["left_out"], [21])

    def test_a_camp_that_the_sample_misses_is_still_a_cluster(self):
        trees = [
            ladder(near(self.other if i % 40 == 0 else TAXA, self.draw, 4)) for i in range(600)
        ]
        self.write("t.nwk", "".join(trees))
        for seed in range(10):
            self.call("explore", "t.nwk", "--sample", 50, "--seed", seed, "--redo")
            found = json.loads(self.read("treeatlas.json"))["clusters"]
            self.assertEqual(found["labels"][::40], [2] * 15)

    def test_weights_count_as_repeats_do(self):
        cloud = [ladder(near(TAXA, self.draw, 2)) for _ in range(20)]
        far = ladder(self.other)
        weighted = self.explore([*cloud, f"[&W 20] {far}"])
        self.assertEqual(sorted(weighted["clusters"]["sizes"]), [1, 20])
        self.assertIn("What differs", " ".join(weighted["verdict"]))
        runs = [f"[&W 999] {far}", *cloud], [f"[&W 0.1] {far}", *cloud]
        self.assertIn("The files differ", " ".join(self.explore(*runs)["verdict"]))

    def test_two_samples_of_one_distribution(self):
        claims = {"clades": 0, "classify": 0}
        for _ in range(20):
            files = [
                self.write(name, "".join(ladder(near(TAXA, self.draw, 5)) for _ in range(30)))
                for name in ("a.nwk", "b.nwk")
            ]
            claims["clades"] += "What differs" in self.output("clades", *files, "--json")
            claims["classify"] += "do not rely" not in self.output("classify", *files, "--json")
        self.assertLessEqual(max(claims.values()), 2, claims)

    def test_strays_among_prunings_are_outliers(self):
        trees = [pruned(taxa, self.draw) for taxa in [TAXA, self.other] * 90] + self.strays(25)
        found = self.explore(trees)
        self.assertEqual(found["clusters"]["sizes"], [90, 90])
        self.assertEqual(found["outliers"], list(range(181, 206)))

    def test_too_many_strays_for_outliers_are_no_clusters_either(self):
        trees = [pruned(taxa, self.draw) for taxa in [TAXA, self.other] * 200] + self.strays(90)
        found = self.explore(trees)
        self.assertEqual(max(found["clusters"]["k"], len(found["peaks"])), 2)

    def test_slightly_unequal_weights_make_no_tree_a_peak(self):
        trees = self.strays(10)
        found = self.explore([f"[&W 0.5] {trees[0]}", *trees[1:]])
        self.assertEqual((found["peaks"], self.modes()), ([], []))

    def test_two_topologies_or_two_common_lengths_need_no_more_of_a_gap(self):
        quartets = [
            f"((a:1,{x}:1):{self.draw.gammavariate(2, 0.5)},{y}:1,d:1);"
            for x, y in ("bc", "cb") * 30
        ]
        self.assertGreater(self.explore(quartets)["clusters"]["k"], 1)
        lengths = [1, 16] * 60 + list(range(2, 16))
        self.assertEqual(self.explore(f"(a:1,b:1,c:{x});" for x in lengths)["clusters"]["k"], 2)

    def test_a_missing_taxon_makes_no_clade_differ(self):
        whole = self.write("a.nwk", "(((a,b),c),d,(e,f));" * 20)
        for tree, differs in (("((a,c),d,(e,f));", False), ("((a,d),c,(e,f));", True)):
            said = self.output("clades", whole, self.write("b.nwk", tree * 20), "--json")
            self.assertEqual("What differs" in said, differs)

    def test_a_patient_counts_once_for_clades(self):
        lines = [f"p{i}\t{'ab'[i % 2]}\t{ladder(near(TAXA, self.draw, 5))}" for i in range(10)] * 20
        # Side by side, a patient's trees would be found to be alike even without --unit.
        self.draw.shuffle(lines)
        table = "patient\tarm\ttree\n" + "".join(lines)
        words = ("compare", self.write("t.tsv", table), "--by", "arm", "--redo")
        self.assertIn("What differs", self.output(*words))
        self.assertNotIn("What differs", self.output(*words, "--unit", "patient"))

    def test_five_against_five_can_differ(self):
        files = self.write("a.nwk", ladder(TAXA) * 5), self.write("b.nwk", ladder(self.other) * 5)
        self.assertIn("What differs", self.output("clades", *files, "--json"))
        self.assertNotIn("do not rely", self.output("classify", *files, "--json"))

    def test_a_misleading_map_never_needs_fewer_dimensions(self):
        self.assertNotIn("needs 1 dimension", " ".join(self.explore(self.strays(5))["details"]))


if __name__ == "__main__":
    unittest.main()
