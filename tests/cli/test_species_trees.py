"""The quartet median, several tips for a species, and topology weights."""

import gzip
import json
import unittest

from program import ROOT, ProgramTest, random_trees, rows

GENES = """((A,B),C,(D,(E,F))); ((A,B),C,(D,(E,F))); ((A,B),C,(D,(E,F))); ((A,B),D,(C,(E,F)));
((A,C),B,(D,(E,F))); ((A,E),C,(D,(B,F))); (A,C,(D,E)); ((A,B),C,D,(E,F));
"""
# The first tree is half AB|CD and half AC|BD, and the last lacks D.
INDIVIDUALS = """((A_1,B_1),(A_2,C_1),(D_1,D_2));
((A_1,A_2),B_1,(C_1,(D_1,D_2)));
((A_1,A_2),B_1,C_1,D_1);
((A_1,A_2),B_1,C_1);
"""
WEIGHTS = [
    ["tree", "((A,B),(C,D))", "((A,C),(B,D))", "((A,D),(B,C))", "unresolved", "ways"],
    ["1", "0.5", "0.5", "0", "0", "4"],
    ["2", "1", "0", "0", "0", "4"],
    ["3", "0", "0", "0", "1", "2"],
    ["4", "NA", "NA", "NA", "NA", "0"],
]
PAIRS = [(tip, tip[0]) for tip in ("A_1", "A_2", "B_1", "C_1", "D_1", "D_2")]
BY_NAME = ("--tip-pattern", "^[^_]+")
SHARED = ROOT.parent / "shared" / "data" / "genes"


def table(separator, pairs=PAIRS):
    return "".join(f"{first}{separator}{second}\n" for first, second in pairs)


class Median(ProgramTest):
    def median(self, text, *words):
        name = self.write("genes.nwk", text)
        return json.loads(self.output("summarize", name, "--method", "quartet", "--json", *words))

    def assert_topology(self, newick, expected, *words):
        both = self.write("both.nwk", newick + expected)
        self.assertEqual(rows(self.output("dist", both, "-m", "rf", *words))[1][2], "0", newick)

    def test_genes_with_gaps_and_a_polytomy(self):
        found = self.median(GENES)
        self.assertEqual(found["quartet_score"], 81)
        self.assert_topology(found["newick"], "((A,B),C,(D,(E,F)));")
        self.assertIn("0.7143", found["newick"])
        said = self.call("summarize", "genes.nwk", "--method", "quartet").stderr
        self.assertIn("81 of the trees' 102 quartets", said)

    def test_roots_change_no_score(self):
        rooted = "(((A:1,B:1):1,C:2):1,(D:1,E:1):2);" * 2 + "((((A:1,B:1):1,C:2):1,D:3):1,E:4);"
        found = self.median(rooted)
        self.assertEqual(found["quartet_score"], 15)
        self.assert_topology(found["newick"], "(((A,B),C),(D,E));", "--rooted")
        found = self.median(GENES, "--outgroup", "C")
        self.assertEqual(found["quartet_score"], 81)
        self.assert_topology(found["newick"], "(C,((A,B),(D,(E,F))));", "--rooted")

    def test_edges_of_length_zero_count_but_give_no_support(self):
        genes = "((A:1,C:1):0,B:1,D:2);" * 3 + "((A:1,B:1):1,C:1,D:3);" * 2
        found = self.median(genes)
        self.assertEqual(found["quartet_score"], 3)
        self.assertIn(")0", found["newick"])
        self.assertIn("--collapse-length 0", found["caveats"][0])
        self.assert_topology(self.median(genes, "--collapse-length", 0)["newick"], "((A,B),(C,D));")

    def test_arbitrary_branches_are_owned_up_to(self):
        found = self.median("((A,B),(C,D)); ((A,C),(B,D));")
        self.assertIn("1 branch fits", " ".join(found["caveats"]))

    def test_several_tips_count_for_one_species(self):
        found = self.median(INDIVIDUALS, *BY_NAME)
        self.assertEqual(found["quartet_score"], 1.5)
        self.assert_topology(found["newick"], "((A,B),(C,D));")

    def test_threads_change_nothing(self):
        genes = random_trees(60, 40)
        self.assertEqual(
            self.median(genes, "-T", 1)["newick"], self.median(genes, "-T", 2)["newick"]
        )

    def test_refusals(self):
        words = ("summarize", self.write("genes.nwk", GENES), "--method", "quartet")
        self.assertIn("--heights", self.refusal(*words, "--heights", "mean"))
        self.assertIn("is unrooted", self.refusal(*words, "--rooted"))
        self.write("genes.nwk", "((A,B),(C,D)); ((E,F),(G,H));")
        self.assertIn("shares under 2 taxa", self.refusal(*words))

    def test_a_greedy_consensus_of_trees_that_lack_taxa(self):
        genes = "((A,B),C,(D,E));" * 2 + "((A,C),B,(D,E)); ((B,C),A,(D,E)); (A,C,(D,E));"
        words = ("summarize", self.write("genes.nwk", genes), "--threshold")
        self.assert_topology(self.output(*words, "greedy"), "((A,B),C,(D,E));")
        self.assert_topology(self.output(*words, "majority"), "(A,B,C,(D,E));")

    def test_subtrees_leaves_out_the_trees_that_lack_a_leaf(self):
        done = self.call("subtrees", self.write("genes.nwk", GENES), "--leaves", "A,B,C,D")
        self.assertEqual(done.stdout.count(";"), 7)
        self.assertIn("left out 1 of the 8 trees", done.stderr)
        apart = self.write("apart.nwk", "(A,B,(C,X)); (A,B,(D,X));")
        self.assertIn("no tree has all", self.refusal("subtrees", apart, "--leaves", "A,B,C,D"))


class SeveralTips(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("genes.nwk", INDIVIDUALS)

    def test_every_form_of_map_gives_the_same_weights(self):
        for text in (
            "tip\trole\n" + table("\t"),
            "My samples\n\nSample;Species\n" + table(";") + "Z_1;Z\n",
            "species,individual\n" + table(",", [pair[::-1] for pair in PAIRS]),
            table("\t"),
            table(" ").replace("\n", "\r\n"),
            "A:A_1,A_2\nB: B_1\nC:\tC_1\n\nD : D_1, D_2",
            "# species\nA 2 A_1 A_2\nB 1 B_1\nC\t1\tC_1\nD 2 D_1 D_2\n",
        ):
            words = ("weights", "genes.nwk", "--tip-map")
            self.assertEqual(rows(self.output(*words, self.write("map", text))), WEIGHTS, text)
            self.assertEqual(rows(self.output(*words, "-", input=text)), WEIGHTS, text)

    def test_a_pattern_or_its_group_names_the_species(self):
        for pattern in ("^[^_]+", r"(\w)_\d"):
            found = self.output("weights", "genes.nwk", "--tip-pattern", pattern)
            self.assertEqual(rows(found), WEIGHTS)

    def test_paralogs_may_repeat_a_label_once_the_species_are_named(self):
        self.write("copies.nwk", INDIVIDUALS.replace("_1", "").replace("_2", ""))
        self.assertIn("repeats the label", self.refusal("weights", "copies.nwk"))
        self.assertEqual(rows(self.output("weights", "copies.nwk", "--tip-pattern", ".*")), WEIGHTS)

    def test_rooting_and_pruning_go_by_species(self):
        words = (
            "weights",
            "genes.nwk",
            *BY_NAME,
            "--outgroup",
            "D",
            "--drop-taxa",
            "D",
            "--rooted",
        )
        found = rows(self.output(*words))
        self.assertEqual(found[0][1:3], ["((A,B),C)", "((A,C),B)"])
        self.assertEqual(found[1][1:3], ["0.5", "0.5"])

    def test_bad_maps_and_patterns_name_their_cause(self):
        for text, cause in (
            (table("\t", PAIRS[1:]), "has the tip 'A_1', which has no role"),
            (table("\t", [pair[::-1] for pair in PAIRS]), "the tips must come first"),
            ("A 2 A_1 A_2\nB 2 B_1\n", "line 2: 'B' is said to have 2 tips, and 1 follow"),
            ("a,b,c\nA_1,A,x\n", "needs a header"),
        ):
            found = self.refusal("weights", "genes.nwk", "--tip-map", self.write("map", text))
            self.assertIn(cause, found)
        words = ("weights", "genes.nwk", "--tip-pattern")
        self.assertIn("not a regular expression", self.refusal(*words, "(["))
        self.assertIn("finds no name", self.refusal(*words, "[A-C]"))
        self.assertIn("not both", self.refusal(*words, ".", "--tip-map", "map"))

    def test_too_few_or_too_many_species_have_no_weights(self):
        self.assertIn("only one", self.refusal("weights", "genes.nwk", "--tip-pattern", "[0-9]"))
        self.assertIn("too many", self.refusal("weights", self.write("big", random_trees(2, 8))))

    def test_other_commands_refuse_several_tips(self):
        for command in ("dist", "summarize", "rogues", "extract", "converge"):
            found = self.refusal(command, "genes.nwk", *BY_NAME)
            self.assertIn("line 1: tree 1 has two tips for 'A': 'A_1' and 'A_2'", found)

    def test_explore_gives_the_weights_and_says_that_it_drew_tips(self):
        self.call("explore", self.write("genes.nwk", INDIVIDUALS * 10), *BY_NAME)
        found = json.loads(self.read("treeatlas.json"))
        self.assertEqual(found["trees"], 40)
        self.assertEqual(found["topology_weights"][0], {"topology": "((A,B),(C,D))", "weight": 0.5})
        self.assertIn("one tip of each, drawn at random", " ".join(found["verdict"]))

    @unittest.skipUnless(SHARED.is_dir(), "needs the public data")
    def test_the_weights_equal_twissts(self):
        groups = self.write("map", table("\t", [(i + 1, "ABCD"[i // 10]) for i in range(40)]))
        ours = rows(self.output("weights", SHARED / "twisst_sweep.trees.gz", "--tip-map", groups))
        with gzip.open(SHARED / "twisst_sweep.weights.tsv.gz", "rt") as file:
            theirs = [list(map(int, line.split())) for line in file if line[0].isdigit()]
        columns = [ours[0].index(name) for name in WEIGHTS[0][1:4]]
        counts = [[round(float(row[j]) * int(row[-1])) for j in columns] for row in ours[1:]]
        self.assertEqual((len(counts), counts), (2550, theirs))


if __name__ == "__main__":
    unittest.main()
