import json
import math
import unittest

from program import ProgramTest, rows

THREE = """((((a:1,b:1):1,c:2):1,d:3):1,e:4);
(((f:0.5,g:0.5):2.5,h:3):2,(i:2,j:2):3);
(((k:1,l:1):1.5,(m:2,n:2):0.5):3.5,o:6);
"""
TIP_DATED = "(((a:1,b:0.5):1,c:2):2,d:1);\n((a:3,b:1.5):2,(c:1,d:1):4);\n"


class Ranked(ProgramTest):
    def json(self, *words):
        return json.loads(self.output(*words, "--json"))

    def simulate(self, name, *more):
        self.call("simulate", "coalescent", "--leaves", 20, "-n", 60, "-o", name, *more)
        return name

    def test_the_mean_of_a_model_comes_with_its_proof(self):
        found = self.json("ranked", "mean", "--model", "kingman", "--leaves", 5)
        self.assertEqual(found["codes"], [[1, 2, 3, 4], [1, 2, 3, 3], [1, 2, 3, 2]])
        self.assertAlmostEqual(found["energy"], 11 / 18)
        self.assertEqual((found["lower_bound"], found["optimal"]), (found["energy"], True))

    def test_summarize_takes_the_mean_of_trees_that_share_no_taxa(self):
        words = ("summarize", self.write("t.nwk", THREE), "--method", "mean", "-m", "genealogy")
        self.assertAlmostEqual(self.json(*words)["variance"], 25.688218, places=6)
        self.assertIn("t1:", self.output(*words))

    def test_every_encoding_decodes_to_the_same_shape(self):
        table = rows(self.output("ranked", "encode", self.write("t.nwk", THREE), "--matrix"))
        second = dict(zip(table[0], table[2], strict=True))
        self.assertEqual((second["code"], second["times"]), ("1,2,2,3", "5,3,2,0.5"))
        texts = [second[column] for column in ("code", "f_matrix", "strings")]
        back = self.write("back.nwk", self.output("ranked", "decode", *texts))
        codes = [row[2] for row in rows(self.output("ranked", "encode", back))[1:]]
        self.assertEqual(codes, ["1,2,2,3"] * 3)
        for bad in ("1,2,2,2", "2;2,3", "1,2/1,0", "1,2,2/1", "/", ";", ""):
            self.call("ranked", "decode", bad, status=2)

    def test_there_are_no_names_to_shuffle(self):
        words = ("dist", self.write("t.nwk", THREE), "--against", "t.nwk", "-m", "ranked")
        self.assertIn("ignores the names", self.call(*words, "--relabel", 5, status=2).stderr)

    def test_enumerates_and_counts(self):
        self.assertEqual(len(rows(self.output("ranked", "enumerate", "--leaves", 6))), 17)
        counted = self.output("ranked", "enumerate", "--leaves", 11, "--count")
        self.assertEqual(rows(counted)[1], ["50521"])
        self.call("ranked", "enumerate", "--leaves", 40, status=2)

    def test_enumerated_shapes_read_back_as_trees(self):
        for more, column in (((), "code"), (("--heterochronous",), "strings")):
            table = self.output("ranked", "enumerate", "--leaves", 5, *more)
            header, *encoded = rows(self.output("ranked", "encode", "-", input=table))
            self.assertEqual(
                [row[header.index(column)] for row in encoded], [row[0] for row in rows(table)[1:]]
            )

    def test_a_ball_of_the_model(self):
        found = self.json("ranked", "ball", "--model", "kingman", "--leaves", 9)
        self.assertEqual((found["squared_radius"], found["size"]), (15, 1279))

    def test_what_needs_one_sampling_time_says_so(self):
        for action in ("order", "ball", "test"):
            told = self.call("ranked", action, self.write("t.nwk", TIP_DATED), status=2).stderr
            self.assertIn("t.nwk, line 1", told)
            self.assertIn("--time-tolerance", told)

    def test_unequal_trees_are_subsampled_by_the_seed(self):
        big = self.simulate("big.nwk")
        words = ("dist", self.write("t.nwk", THREE), big, "-m", "genealogy")
        self.assertIn("--subsample-leaves 5", self.call(*words, status=2).stderr)
        cut = [self.output(*words, "--subsample-leaves", 5, "--seed", seed) for seed in (1, 1, 2)]
        self.assertEqual(cut[0], cut[1])
        self.assertNotEqual(cut[0], cut[2])

    def test_compare_and_explore_see_growth_whatever_the_taxa(self):
        steady = self.simulate("steady.nwk")
        self.simulate("growing.nwk", "--growth", 20, "--seed", 2)
        growing = self.write("growing.nwk", self.read("growing.nwk").replace("t", "u"))
        told = self.output("compare", steady, growing, "-m", "genealogy", "--prefix", "c")
        self.assertIn("The groups differ", told)
        self.call("explore", steady, growing, "-m", "genealogy", "--prefix", "e")
        self.assertFalse(json.loads(self.read("e.json"))["shared_taxa"])

    def test_a_table_of_sizes_reads_as_it_is_saved(self):
        self.simulate("constant.nwk", "--size", 2.5)
        for text in ("time,size\n0,2.5\n", "Sizes\n\nSize;Time\n2,5;0\n"):
            self.simulate("table.nwk", "--sizes", self.write("sizes.csv", text))
            self.assertEqual(self.read("table.nwk"), self.read("constant.nwk"))

    def test_the_map_keeps_the_distances_of_three_trees(self):
        trees = self.json("ranked", "plot", self.write("t.nwk", THREE))["samples"][0]["trees"]
        a, b, c = zip(trees["x"], trees["y"], strict=True)
        for pair, square in (((a, b), 3), ((a, c), 1), ((b, c), 2)):
            self.assertAlmostEqual(math.dist(*pair) ** 2, square)

    def test_the_page_shows_each_file(self):
        files = (self.simulate("a.nwk"), self.simulate("b.nwk", "--beta", -0.8))
        samples = self.json("ranked", "plot", *files)["samples"]
        self.assertEqual([sample["trees"]["name"] for sample in samples], list(files))
        self.assertGreater(*(sum(sample["signed_distances"]) for sample in samples))
        self.assertEqual(samples[0]["hull"]["x"][0], samples[0]["hull"]["x"][-1])
        self.assertIn("Signed distance", self.output("ranked", "plot", *files))

    def test_the_page_says_whether_the_samples_agree(self):
        first = self.simulate("a.nwk")
        self.assertIsNone(self.json("ranked", "plot", first)["agree"])
        same = self.simulate("b.nwk", "--seed", 2)
        self.assertIs(self.json("ranked", "plot", first, same)["agree"], True)
        other = self.simulate("c.nwk", "--beta", -0.8)
        found = self.json("ranked", "plot", first, other)
        self.assertIs(found["agree"], False)
        self.assertIn("The samples differ", found["verdict"][1])

    def test_the_page_takes_a_column_and_a_model(self):
        trees = self.read(self.simulate("a.nwk")).split()
        table = "place\ttree\n" + "".join(f"{'NS'[i % 2]}\t{t}\n" for i, t in enumerate(trees))
        words = ("ranked", "plot", self.write("t.tsv", table), "--model", "kingman", "--draws", 50)
        samples = self.json(*words, "--by", "place")["samples"]
        self.assertEqual(
            [(sample["trees"]["name"], len(sample["trees"]["x"])) for sample in samples],
            [("N", 30), ("S", 30), ("Kingman's model", 50)],
        )
        self.assertIn("20 leaves", self.refusal(*words, "--leaves", 9))
        alone = self.json("ranked", "plot", "--model", "kingman", "--leaves", 5, "--draws", 20)
        exact = self.json("ranked", "mean", "--model", "kingman", "--leaves", 5)
        self.assertEqual(alone["samples"][0]["variance"], exact["variance"])

    def test_tip_dated_samples_are_aligned_together(self):
        """A variance is that of the distances that `dist` gives when it sees all the trees."""
        first = self.write("a.nwk", TIP_DATED)
        second = self.write("b.nwk", "(((a:1,b:1):1,c:2):1,d:3);\n((a:1,b:1):2,(c:2,d:2):1);\n")
        alone = self.json("ranked", "mean", second)["variance"]
        joint = self.json("ranked", "plot", first, second)["samples"][1]["variance"]
        apart = float(rows(self.output("dist", first, second, "-m", "ranked"))[3][4])
        self.assertAlmostEqual(joint, apart**2 / 2)
        self.assertGreater(joint, alone)

    def test_compare_and_k_means_use_the_means(self):
        files = (self.simulate("a.nwk", "--beta", 10), self.simulate("b.nwk", "--beta", -0.95))
        means = [self.output("ranked", "mean", name).split()[0] for name in files]
        between = self.output("dist", "-", "-m", "ranked", input="\n".join(means))
        self.call("compare", *files, "-m", "ranked", "--prefix", "p")
        self.assertEqual(json.loads(self.read("p.json"))["centres"], "means")
        header, pair = rows(self.read("p.pairs.tsv"))
        self.assertAlmostEqual(float(pair[header.index("distance")]), float(rows(between)[1][2]))
        found = self.json("cluster", *files, "-m", "ranked", "--method", "kmeans")
        self.assertIn("mean_2", json.dumps(found))


if __name__ == "__main__":
    unittest.main()
