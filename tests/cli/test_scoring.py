"""The command `support`."""

import json
import random
import unittest
from xml.etree import ElementTree

from program import WASPS, ProgramTest, random_trees, rows

REFERENCE = "((A,B),C,(D,(E,F)));\n"
SIX = REFERENCE * 3 + "((A,B),D,(C,(E,F)));\n((A,C),B,(D,(E,F)));\n((A,E),C,(D,(B,F)));\n"
EIGHT = SIX + "(A,C,(D,E));\n((A,B),C,D,(E,F));\n"
AC = "((A,C),B,(D,(E,F)));\n"
BC = "((B,C),A,(D,(E,F)));\n"


def side(taxa, everyone="ABCDEF"):
    """The side with A, as one word."""
    return "".join(sorted(taxa if "A" in taxa else set(everyone) - set(taxa)))


def shuffled(lines):
    lines = list(lines)
    random.Random(1).shuffle(lines)
    return "".join(lines)


class Scoring(ProgramTest):
    def score(self, trees, *words, reference=REFERENCE):
        files = (self.write("genes.nwk", trees), "--tree", self.write("species.nwk", reference))
        return self.output("support", *files, *words)

    def result(self, trees, *words, **options):
        return json.loads(self.score(trees, "--json", *words, **options))

    def branches(self, trees, *words, everyone="ABCDEF", **options):
        found = self.result(trees, *words, **options)["branches"]
        return {side(branch["taxa"], everyone): branch for branch in found}

    def assert_near(self, found, expected, places=6):
        self.assertEqual(len(found), len(expected))
        for one, other in zip(found, expected, strict=True):
            self.assertAlmostEqual(one, other, places)


class WorkedExample(Scoring):
    """The values are those of booster, RAxML 8, IQ-TREE 2.0.7 and ASTRAL 5.7.8."""

    def test_splits(self):
        found = self.branches(SIX)
        expected = {
            "AB": (4 / 6, 0.666667, 0.278),
            "ABC": (4 / 6, 0.75, 0.278),
            "ABCD": (5 / 6, 0.833333, 0.350),
        }
        self.assertEqual(found.keys(), expected.keys())
        for name, (frequency, transfer, certainty) in expected.items():
            branch = found[name]
            self.assert_near([branch["frequency"], branch["transfer"]], [frequency, transfer])
            self.assertAlmostEqual(branch["internode_certainty"], certainty, 3)

    def test_genes(self):
        found = self.branches(EIGHT)
        expected = {
            "AB": ((5, 1, 0, 1, 0), (5, 5 / 3, 1 / 3), 0.926461, 0.575364),
            "ABC": ((5, 1, 0, 1, 1), (5.25, 1.25, 0.5), 0.953537, 0.662376),
            "ABCD": ((6, 0, 0, 1, 0), (6, 2 / 3, 1 / 3), 0.989959, 0.980829),
        }
        for name, (counts, quartets, posterior, length) in expected.items():
            branch = found[name]
            self.assertEqual(branch["decisive"], sum(counts))
            shares = [each["concordance"] for each in (branch, *branch["rivals"])]
            shares += [branch["other"], branch["unresolved"]]
            self.assert_near(shares, [count / sum(counts) for count in counts])
            self.assert_near(branch["quartets"], [count / 7 for count in quartets])
            self.assertAlmostEqual(branch["local_posterior"], posterior, 6)
            self.assertAlmostEqual(branch["coalescent_length"], length, 6)
            self.assertIsNone(branch["p_polytomy"])

    def test_rivals_are_named_with_their_trees(self):
        found = self.branches(EIGHT)
        named = [(side(rival["taxa"]), rival["trees"]) for rival in found["AB"]["rivals"]]
        self.assertEqual(named, [("AC", ["5"]), ("ADEF", [])])
        self.assertEqual(side(found["ABC"]["rivals"][0]["taxa"]), "ABD")

    def test_no_root_or_order_changes_a_number(self):
        def numbers(reference):
            found = self.branches(EIGHT, reference=reference)
            keys = ("frequency", "transfer", "concordance", "local_posterior")
            return {
                name: (
                    [round(x, 9) for x in (*map(branch.get, keys), *branch["quartets"])],
                    [side(rival["taxa"]) for rival in branch["rivals"]],
                )
                for name, branch in found.items()
            }

        for other in ("(((B,A),C),((F,E),D));", "(F,(E,(D,(C,(A,B)))));", "(D,(E,F),((A,B),C));"):
            self.assertEqual(numbers(other), numbers(REFERENCE))


class References(Scoring):
    def test_a_polytomy_leaves_the_measures_of_splits(self):
        branch = self.branches(SIX, reference="((A,B),C,D,(E,F));")["AB"]
        self.assert_near([branch["frequency"], branch["transfer"]], [4 / 6, 4 / 6])
        self.assertAlmostEqual(branch["internode_certainty"], 0.278, 3)
        self.assertEqual(
            [branch[key] for key in ("concordance", "decisive", "local_posterior", "rivals")],
            [None, None, None, []],
        )

    def test_a_taxon_in_no_tree(self):
        reference = "(((A,B),X),C,(D,(E,F)));"
        branch = self.branches(SIX, reference=reference, everyone="ABCDEFX")["AB"]
        self.assertEqual((branch["decisive"], branch["concordance"]), (0, None))
        self.assertAlmostEqual(branch["frequency"], 4 / 6)
        self.assertIn("No tree has X; --prune", self.score(SIX, reference=reference))
        pruned = self.branches(SIX, "--prune", reference=reference)
        self.assertEqual(pruned["AB"]["quartets"], self.branches(SIX)["AB"]["quartets"])

    def test_taxa_that_it_lacks_are_left_out(self):
        found = self.result(SIX, reference="((A,C),D,(E,F));")
        self.assertEqual(found["only_in_trees"], ["B"])
        self.assertEqual([branch["frequency"] for branch in found["branches"]], [4 / 6, 5 / 6])
        dropped = self.result(SIX, "--drop-taxa", "B")
        self.assertEqual([branch["concordance"] for branch in dropped["branches"]], [5 / 6, 4 / 6])

    def test_a_slip_of_spelling_is_asked_about(self):
        trees = "((Birch,Ash),Cedar,(Dogwood,Elm));\n"
        verdict = self.score(trees, reference=trees.replace("Birch", "Brich"))
        self.assertRegex(verdict, "Brich.*Birch")

    def test_refusals(self):
        words = ("support", self.write("genes.nwk", SIX), "--tree")
        self.assertIn("0 taxa in common", self.refusal(*words, self.write("a", "((p,q),(r,s));")))
        self.assertIn("no inner branch", self.refusal(*words, self.write("b", "(A,B,C,D,E);")))
        words += (self.write("c", REFERENCE),)
        self.assertIn("--branch", self.refusal(*words, "--branch", 4))
        self.assertIn("not in the reference", self.refusal(*words, "--branch", "A,Z"))
        self.assertIn("is for --branch", self.refusal(*words, "--behind", "rival1"))
        self.assertIn(
            "no tree is behind", self.refusal(*words, "--branch", 1, "--behind", "rival2")
        )
        self.assertIn("4 taxa", self.refusal("support", self.write("d", "(A,B,C);")))

    def test_without_one_the_summary_is_scored(self):
        found = json.loads(self.output("support", self.write("genes.nwk", EIGHT), "--json"))
        sides = {side(branch["taxa"]) for branch in found["branches"]}
        self.assertEqual(sides, {"AB", "ABC", "ABCD"})


class Verdicts(Scoring):
    def test_unequal_rivals(self):
        lines = [REFERENCE] * 60 + [AC] * 30 + [BC] * 10
        for trees in (shuffled(lines), "".join(lines)):
            found = self.branches(trees)
            self.assertAlmostEqual(found["AB"]["p_unequal"], 0.002221, 6)
            self.assertEqual([name for name in found if found[name]["unequal"]], ["AB"])
            self.assertIn("C goes with A in 30 trees, but with B in only 10", self.score(trees))

    def test_linked_windows_are_not_independent_evidence(self):
        trees = shuffled([REFERENCE * 20] * 12 + [AC * 20] * 5 + [BC * 20] * 3)
        found = self.result(trees)
        self.assertTrue(found["linked"])
        self.assertGreater(found["branches"][0]["p_unequal"], 0.2)
        self.assertLess(self.branches(trees, "--unlinked")["AB"]["p_unequal"], 0.01)

    def test_an_edge_of_length_0_is_counted_but_is_no_evidence(self):
        trees = "((A:1,B:1):0,C:1,(D:1,(E:1,F:1):1):1);\n" * 20
        branch = self.branches(trees)["AB"]
        self.assertEqual((branch["concordance"], branch["standing"]), (1, "in doubt"))
        self.assertIn("changes the standing of branch 1", self.score(trees))
        self.assertEqual(self.branches(trees, "--collapse-length", 0)["AB"]["unresolved"], 1)

    def test_a_wrong_branch_is_contradicted(self):
        verdict = self.score(shuffled([REFERENCE] * 20 + [AC] * 62 + [BC] * 18))
        self.assertIn(
            "Branch 1 is contradicted: A goes with B in 20% of 100 trees, and with C in 62%",
            verdict,
        )
        self.assertNotIn("suspect gene flow", verdict)

    def test_bootstraps_lead_with_frequency_and_transfer(self):
        self.assertIn("1 is in 70% of the trees or more", self.score(SIX, "--kind", "bootstraps"))
        self.assertIsNone(self.branches(SIX, "--kind", "bootstraps")["AB"]["local_posterior"])
        guessed = json.loads(self.output("support", self.write("gene.ufboot", SIX), "--json"))
        self.assertEqual(guessed["kind"], "bootstraps")

    def test_a_posterior_loses_its_burnin_and_keeps_its_weights(self):
        found = json.loads(self.output("support", *WASPS, "--thin", 10, "--json"))
        self.assertEqual(found["kind"], "posterior")
        kept = self.output("extract", *WASPS, "--thin", 10, "--burnin", "25%")
        self.assertEqual(found["tree_count"], kept.count(";"))
        weighted = self.branches(f"[&W 0.75] {REFERENCE}[&W 0.25] {AC}")["AB"]
        self.assertEqual((weighted["frequency"], weighted["decisive"]), (0.75, 2))


class Outputs(Scoring):
    def test_the_tree_keeps_its_root_lengths_and_names(self):
        reference = "(((A:1,B:1)Pair:2,C:3)55:1,(D:2,(E:1,F:1):1):2);"
        self.assertEqual(
            self.score(SIX, "--label", "branch,frequency", reference=reference),
            "(((A:1,B:1)Pair/1/0.6667:2,C:3)2/0.6667:1,(D:2,(E:1,F:1)3/0.8333:1)2/0.6667:2);\n",
        )

    def test_a_files_name_decides_what_it_gets(self):
        for name in ("out.nwk", "out.nex", "out.tsv"):
            self.score(EIGHT, "-o", name)
        self.assertIn("(A,B)0.7143/0.9265", self.read("out.nwk"))
        self.assertIn("decisive=7,concordance=0.714", self.read("out.nex"))
        first = dict(zip(*rows(self.read("out.tsv"))[:2], strict=True))
        self.assertEqual((first["clade"], first["rival1"]), ("A + B", "A with C"))

    def test_the_trees_behind_a_rival(self):
        self.assertEqual(self.score(EIGHT, "--branch", "A,B", "--behind", "rival1"), AC)
        table = rows(self.score(EIGHT, "--branch", 1, "--write", "genes"))
        stances = [row[table[0].index("arrangement")] for row in table[1:]]
        self.assertEqual(stances, ["branch"] * 4 + ["rival1", "other", "NA", "branch"])

    def test_the_table_of_genes(self):
        trees = "((A:1,B:1)90:1,C:2,(D:1,E:1)70:1);\n((A:1,C:3):1,B:1,D:1);\n"
        table = rows(self.score(trees, "--write", "genes"))
        self.assertEqual(
            table[0], ["tree", "taxa", "length", "mean_support", "clock_deviation", "distance"]
        )
        self.assertEqual(table[1], ["1", "5", "8", "80", "0", "0"])
        self.assertEqual(table[2][:4] + table[2][5:], ["2", "4", "7", "NA", "1"])

    def test_it_joins_other_commands(self):
        self.write("many.nwk", random_trees(12, 8))
        self.call("support", "many.nwk", "--write", "genes", "-o", "genes.tsv")
        self.assertIn('"distance"', self.output("map", "many.nwk", "--meta", "genes.tsv", "--json"))

    def test_what_goes_with_a_rival(self):
        draw = random.Random(1)
        short = [draw.random() < 0.4 for _ in range(200)]
        trees = "".join(
            (AC if is_short else REFERENCE).replace("(E,F)", f"(E,F){50 if is_short else 100}")
            for is_short in short
        )
        self.assertIn("whose mean_support is 50", self.score(trees))
        sheet = "".join(f"{i}\t{'X' if x else 'auto'}\n" for i, x in enumerate(short, 1))
        meta = self.write("meta.tsv", "tree\tplace\n" + sheet)
        self.assertIn("whose place is", self.score(trees, "--meta", meta))

    def test_the_figure_and_the_page_keep_names_as_text(self):
        trees, reference = (text.replace("A", "'<q>&'") for text in (EIGHT, REFERENCE))
        self.score(trees, "--figure", "pies.svg", "--html", "page.html", reference=reference)
        words = "".join(ElementTree.fromstring(self.read("pies.svg")).itertext())
        self.assertIn("#1: 71/93", words)
        self.assertIn("<q>& goes with B in 71% of 7 trees, and with C in 14%", words)
        self.assertNotIn("<q>&", self.read("page.html"))

    def test_a_prefix_writes_everything(self):
        self.score(EIGHT, "--prefix", "p")
        endings = ("branches.tsv", "genes.tsv", "html", "json", "nwk")
        self.assertEqual([f for f in self.files() if f[:2] == "p."], [f"p.{e}" for e in endings])

    def test_windows_are_plotted_along_the_genome(self):
        table = "chrom\tstart\ttree\n" + "".join(
            f"chr{i // 4}\t{1000 * (i % 4)}\t{AC if i == 5 else REFERENCE}" for i in range(8)
        )
        found = self.result(table, "--branch", "A,B", "--figures", "figures")
        self.assertEqual(found["branches"][0]["rivals"][0]["trees"], ["chr1 (start 1000)"])
        self.assertIn("A with C", self.read("figures/genome_branch1.svg"))

    def test_several_tips_of_a_species(self):
        """Of the four choices of tips, one has A with B, two A with C, and one B with C."""
        trees = "(((a1,b1),c),(a2,(b2,d)));\n"
        tips = "".join(f"{tip}\t{tip[0].upper()}\n" for tip in ("a1", "a2", "b1", "b2", "c", "d"))
        words = ("--tip-map", self.write("tips.tsv", "tip\trole\n" + tips))
        (branch,) = self.result(trees, *words, reference="((A,B),C,D);")["branches"]
        self.assertEqual(branch["decisive"], 1)
        self.assert_near(branch["quartets"], [0.25, 0.5, 0.25])
        self.assertEqual(side(branch["rivals"][0]["taxa"], "ABCD"), "AC")
        self.assertAlmostEqual(branch["concordance"], branch["quartets"][0], delta=0.1)

    def test_threads_change_nothing(self):
        name = self.write("many.nwk", random_trees(90, 20))
        one, two = (self.output("support", name, "--write", "branches", "-T", n) for n in (1, 2))
        self.assertEqual(one, two)


if __name__ == "__main__":
    unittest.main()
