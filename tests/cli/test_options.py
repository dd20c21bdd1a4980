import gzip
import re
import unittest

from program import ProgramTest, random_trees

PAIR = "((A:1,B:1):1,C:1,(D:1,E:1):1);\n((A:1,B:2):1,C:1,(D:1,E:1):3);\n"


class NothingIsIgnored(ProgramTest):
    def setUp(self):
        super().setUp()
        self.pair = self.write("pair.nwk", PAIR)

    def test_map_refuses_dimensions_that_it_cannot_give(self):
        words = ("map", self.pair, "--dimensions", 2, "--method")
        self.assertIn("leave out --dimensions", self.refusal(*words, "bourgain"))
        self.assertIn("leave out --dimensions", self.refusal(*words, "landmarks", "--landmarks", 1))

    def test_trees_named_nex_are_nexus(self):
        for words in (("summarize", self.pair), ("dist", self.pair, "--geodesic", 2)):
            self.call(*words, "-o", "out.NEX")
            self.assertTrue(self.read("out.NEX").startswith("#NEXUS"))
            copy = re.sub(r"\[&\w+=.*?\]", "", self.output("extract", "out.NEX"))
            self.assertEqual(copy, self.output(*words))

    def test_only_a_matrix_is_named_npy(self):
        for command, *more in (("dist", "--matching"), ("dist", "--json"), ("map",), ("extract",)):
            told = self.refusal(command, self.pair, *more, "-o", "m.npy")
            self.assertIn("choose another ending", told)
        self.call("dist", self.pair, "-o", "m.npy.gz")
        data = gzip.decompress((self.folder / "m.npy.gz").read_bytes())
        self.assertTrue(data.startswith(b"\x93NUMPY"))

    def test_the_outgroup_stands_at_the_base(self):
        def summary(*words):
            return self.output("summarize", self.pair, "--outgroup", *words)

        self.assertEqual(summary("A"), "(A:0.5,(B:1.5,(C:1,(D:1,E:1)1:2)1:1):0.5);\n")
        self.assertEqual(summary("D,E"), "((C:1,(A:1,B:1.5)1:1)1:1,(D:1,E:1)1:1);\n")
        self.assertRegex(summary("A", "--method", "mean"), r"^\(A:0.5,\(")
        self.call("explore", self.pair, "--outgroup", "A")
        self.assertEqual(self.read("treeatlas.consensus.nwk"), re.sub(r":[\d.]+", "", summary("A")))


class RefusalsNameTheCause(ProgramTest):
    def groups(self):
        trees = random_trees(30, 8).splitlines(keepends=True)
        return self.write("a.nwk", "".join(trees[:15])), self.write("b.nwk", "".join(trees[15:]))

    def test_tree_space_does_not_advise_shared_taxa(self):
        trees = self.write("t.nwk", PAIR.replace("E", "e", 1))
        for words in (("--bounds",), ("--geodesic", 2), ("--bounds", "--shared-taxa")):
            told = self.refusal("dist", trees, *words)
            self.assertIn("needs the same taxa in every tree", told)
            self.assertIn("misspelling", told)
            self.assertNotIn("--shared-taxa", told)

    def test_subsample_of_a_trace_mentions_blocks(self):
        first, second = "((A,B),C,(D,E));", "((A,D),C,(B,E));"
        lines = "".join(f"tree gen.{i} = {first if i < 50 else second}\n" for i in range(100))
        runs = [self.write(name, f"#NEXUS\nbegin trees;\n{lines}end;\n") for name in "ab"]
        for size in (50, 5000):
            told = self.refusal("compare", *runs, "--subsample", size)
            self.assertIn("MCMC trace are alike, so it is drawn in blocks", told)
        self.assertIn("has 15 to draw", self.refusal("compare", *self.groups(), "--subsample", 50))

    def test_classify_refuses_more_neighbours_than_voters(self):
        self.assertIn("29 nearest", self.call("classify", *self.groups(), "-k", 29).stderr)
        self.assertIn("as few as 29 trees", self.refusal("classify", *self.groups(), "-k", 30))
        told = self.refusal("classify", *self.groups(), "-k", 16, "--folds", 2)
        self.assertIn("as few as 15 trees", told)

    def test_classify_lowers_its_default_for_few_trees(self):
        files = self.write("a.nwk", PAIR), self.write("b.nwk", PAIR)
        self.assertIn("its 3 nearest", self.call("classify", *files).stderr)

    def test_classify_names_a_clash_of_outputs(self):
        told = self.refusal("classify", *self.groups(), "--html", "x", "-o", "./x")
        self.assertIn("both --html and -o", told)

    def test_compare_asks_about_spelling(self):
        tree = "((Sample1,Sample2),(Sample3,Normal));\n"
        files = self.write("a", tree * 3), self.write("b", tree * 3 + tree.replace("Nor", "nor"))
        self.assertIn("Is 'normal' a misspelling of 'Normal'?", self.refusal("compare", *files))


if __name__ == "__main__":
    unittest.main()
