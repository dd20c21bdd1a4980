import gzip
import json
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


class EveryValueIsChecked(ProgramTest):
    def setUp(self):
        super().setUp()
        self.pair = self.write("pair.nwk", PAIR)
        self.commands = {c["name"]: c for c in json.loads(self.output("--describe"))["commands"]}

    def option(self, command, key):
        return next(o for o in self.commands[command]["options"] if o["key"] == key)

    def test_no_number_or_choice_takes_a_stray_word(self):
        checked = set()
        for name, command in self.commands.items():
            first = ["uniform" if name == "simulate" else self.pair]
            first = first if command["options"][0]["names"][0][0] != "-" else []
            for option in command["options"]:
                word = option["names"][-1]
                is_free = option["type"] in ("flag", "text", "path", "positions", "code")
                kind = (word, option["help"])
                if word[0] != "-" or kind in checked or (is_free and not option["choices"]):
                    continue
                checked.add(kind)
                with self.subTest(command=name, option=word):
                    self.assertIn("banana", self.refusal(*name.split(), *first, word, "banana"))
        self.assertGreater(len(checked), 50)

    def test_an_input_must_exist_even_if_it_is_not_needed(self):
        for option in ("--tip-map", "--taxa-from"):
            self.assertIn("absent.tsv", self.refusal("check", self.pair, option, "absent.tsv"))
            self.assertIn("needs a name", self.refusal("check", self.pair, option, ""))

    def test_no_tree_option_stands_beside_what_replaces_the_trees(self):
        self.call("dist", self.pair, "-o", "m.tsv")
        dates = self.write("a.fa", ">a_2001\nAC\n>b_2002\nAG\n")
        of_trees = ("--burnin 0", "--thin 1", "--tip-map m.tsv", "--unrooted", "--inner-taxa")
        of_metric = ("-m rf", "--lambda 0.5", "--shared-taxa", "--no-pendants", "--rooted")
        for words, options in (
            ("cluster --matrix m.tsv", of_trees + of_metric),
            ("map --matrix m.tsv", of_trees + of_metric),
            ("ranked mean --model kingman --leaves 5", (*of_trees, "--time-tolerance 1")),
            (f"subtrees cut --alignment {dates}", (*of_trees, "--windows")),
        ):
            for option in options:
                with self.subTest(words=words, option=option):
                    told = self.refusal(*words.split(), *option.split())
                    self.assertRegex(told, "does not apply to --(matrix|model|alignment)")

    def test_an_option_that_would_do_nothing_is_refused(self):
        for words, cause in (
            ("summarize --normalize", "--normalize is for --method medoid"),
            ("summarize --lambda 0.5", "--lambda is for --method medoid"),
            ("clades --lambda 0.5", "--lambda is for -m kc"),
            ("map --perplexity 5", "is for --method tsne"),
            ("cluster --affinity gaussian", "is for --method spectral"),
            ("cluster --by group", "is for --against"),
            ("dist --kappa 1", "is for --epsilon-net"),
            ("ranked mean --draws 5", "is for --model"),
            ("build --matrix pair.nwk", "give one file"),
            ("subtrees mean --rooted --unrooted", "not both"),
            ("summarize --rooted --unrooted", "not both"),
        ):
            with self.subTest(words):
                self.assertIn(cause, self.refusal(*words.split(), self.pair))
        self.assertIn("is for mallows", self.refusal("simulate", "uniform", "-m", "projective"))

    def test_a_share_is_never_guessed(self):
        for value in ("1.5", "1.01", "5"):
            self.assertIn("ambiguous", self.refusal("summarize", self.pair, "--threshold", value))
        for value, share in (("1.5%", 0.015), ("70", 0.7), ("0.7", 0.7), ("1", 1)):
            found = json.loads(self.output("summarize", self.pair, "--threshold", value, "--json"))
            self.assertAlmostEqual(found["threshold"], share)
        words = ("extract", self.write("t.nwk", "((A,B)1,(C,D)90,E);"), "--collapse-support")
        self.assertIn("ambiguous", self.refusal(*words, "1.5"))
        for value in ("1.5%", "5"):
            self.assertEqual(self.output(*words, value), "(A,B,(C,D)90,E);\n")

    def test_the_stated_default_is_the_one_used(self):
        files = self.write("a.nwk", random_trees(12, 6)), self.write("b.nwk", random_trees(9, 6))
        for command, keys in (("classify", ["k", "seed"]), ("map", ["method", "dimensions"])):
            words = []
            for option in (self.option(command, key) for key in keys):
                self.assertIn(f"(default: {option['default']})", option["help"])
                words += [option["names"][-1], option["default"]]
            self.assertEqual(self.output(command, *files, *words), self.output(command, *files))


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
            self.assertIn("neighbouring trees are alike, so it is drawn in blocks", told)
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
