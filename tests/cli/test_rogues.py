"""Finding rogues, pruning taxa, and choosing trees by their arrangement in a conflict."""

import json
import re
import unittest
from xml.etree import ElementTree

from program import WASPS, ProgramTest, rows

STEADY = "((a:1,b:1):1,c:1,(d:1,(e:1,f:1):1):1);\n"
# x is beside a, b, d or f.
WANDERING = "".join(STEADY.replace(f"{host}:1", f"({host}:0.5,x:1):0.5") for host in "abdf")


def names_in(newick):
    return set(re.findall(r"[(,]([A-Za-z]\w*)", newick))


class Rogues(ProgramTest):
    def setUp(self):
        super().setUp()
        self.trees = self.write("trees.nwk", WANDERING)

    def found(self, *words):
        return json.loads(self.output("rogues", *words, "--json"))

    def test_the_verdict_is_the_output(self):
        self.assertRegex(self.output("rogues", self.trees), "^Without x, the majority consensus")

    def test_the_json_has_the_scores_and_the_consensus(self):
        found = self.found(self.trees, "--score", "rbic")
        # Of the 4 branches that 7 taxa can have, only the three without x are in every tree.
        self.assertAlmostEqual(found["after"], 3 / 4)
        self.assertEqual([row["taxon"] for row in found["taxa"]], ["x"])
        self.assertAlmostEqual(found["taxa"][0]["gain"], found["after"] - found["before"])
        self.assertEqual(names_in(found["consensus"]), set("abcdef"))
        self.assertEqual(found["verdict"][0][:9], "Without x")

    def test_a_set_without_rogues_has_empty_lists(self):
        found = self.found(self.write("steady.nwk", STEADY * 3))
        self.assertEqual((found["taxa"], found["places"]), ([], []))
        self.assertEqual(found["before"], found["after"])

    def test_a_file_gets_the_cleaned_trees(self):
        told = self.call("rogues", self.trees, "-o", "clean.nwk").stderr
        self.assertEqual(self.read("clean.nwk"), STEADY * 4)
        self.assertIn("Without x", told)
        self.call("rogues", self.trees, "-o", "clean.nex")
        self.assertEqual(self.output("extract", "clean.nex"), STEADY * 4)
        self.assertNotRegex(self.read("clean.nex"), r"\bx\b")

    def test_the_cleaned_trees_keep_their_labels_and_their_edges_of_length_0(self):
        trees = self.write("zero.nwk", WANDERING.replace("):1):1);", ")97:0):1);"))
        cleaned = self.output("rogues", trees, "--write", "trees")
        self.assertEqual(cleaned, STEADY.replace("):1):1);", ")97:0):1);") * 4)
        self.assertEqual(self.found(trees)["branches"]["after"], 2)

    def test_the_consensus_and_the_tables_can_be_written(self):
        def written(part, *words):
            return self.output("rogues", self.trees, "--write", part, *words)

        self.assertEqual(written("consensus").strip(), self.found(self.trees)["consensus"].strip())
        self.assertRegex(written("consensus", "--outgroup", "f"), r"^\(f[:,]|,f(:[\d.]+)?\);")
        self.assertEqual([row[0] for row in rows(written("taxa"))], ["taxon", "x"])
        self.assertEqual([row[3] for row in rows(written("places"))[1:]], list("abdf"))
        self.assertIn("not both", self.refusal("rogues", self.trees, "--write", "taxa", "--json"))

    def test_the_figure_is_svg_in_a_file_of_its_own(self):
        self.call("rogues", self.trees, "--figure", "f.svg")
        self.assertIn("x", set(ElementTree.fromstring(self.read("f.svg")).itertext()))
        self.assertIn(
            "its own", self.refusal("rogues", self.trees, "--figure", "g.svg", "-o", "g.svg")
        )
        self.assertIn(".svg", self.refusal("rogues", self.trees, "--figure", "g.png"))

    def test_dated_trees_are_rooted_by_themselves(self):
        self.call("simulate", "coalescent", "--leaves", 6, "-n", 9, "-o", "dated.nwk")
        self.assertTrue(self.found("dated.nwk")["rooted"])
        self.assertFalse(self.found("dated.nwk", "--unrooted")["rooted"])
        self.assertFalse(self.found(self.trees)["rooted"])
        self.assertTrue(self.found(self.trees, "--rooted", "--outgroup", "c")["rooted"])
        self.assertIn("is unrooted", self.refusal("rogues", self.trees, "--rooted"))


class Sequences(ProgramTest):
    GENE = (
        "((((a:1,b:1):1,(c:1,d:2):1):1,((e:1,f:1):1,(g:1,h:1):1):1):1,out:30,"
        "(((i:1,j:1):1,(k:1,l:1):1):1,((m:1,n:1):1,(o:2,p:1):1):1):1);\n"
    )

    def setUp(self):
        super().setUp()
        genes = [self.GENE.replace("out:30", f"out:{30 + i}") for i in range(30)]
        genes[3] = genes[3].replace("c:1", "c:600")
        genes[7] = genes[7].translate(str.maketrans("am", "ma"))
        self.text = "".join(f"g{i + 1} {gene}" for i, gene in enumerate(genes))
        self.genes = self.write("genes.nwk", self.text)

    def cells(self, *words):
        found = json.loads(self.output("rogues", *words, "--json"))
        return sorted((cell["tree"], cell["taxon"], cell["fault"]) for cell in found["cells"])

    def test_they_are_named_in_the_verdict_the_json_and_a_table(self):
        expected = [("g4", "c", "overlong"), ("g8", "a", "misplaced"), ("g8", "m", "misplaced")]
        self.assertEqual(self.cells(self.genes), expected)
        table = rows(self.output("rogues", self.genes, "--write", "cells"))
        self.assertEqual(sorted(tuple(row[:3]) for row in table[1:]), expected)
        verdict = self.output("rogues", self.genes)
        self.assertRegex(verdict, r"^3 of the 510 sequences are misplaced or on overlong branches")
        self.assertRegex(verdict, r"In g4, c is \d+ times as far")
        self.assertRegex(verdict, r"In g8, (a and m|m and a) are misplaced, beside [nb] and [nb]")

    def test_the_cleaned_trees_lack_only_them(self):
        self.call("rogues", self.genes, "--find", "sequences", "-o", "clean.nwk")
        everyone = names_in(self.GENE)
        gone = [everyone - names_in(line) for line in self.read("clean.nwk").splitlines()]
        self.assertEqual({i: x for i, x in enumerate(gone) if x}, {3: {"c"}, 7: {"a", "m"}})
        self.assertEqual(self.cells("clean.nwk"), [])

    def test_replicates_are_searched_only_on_request(self):
        for words in ((self.write("gene.ufboot", self.text),), (self.genes, "--chain")):
            self.assertEqual(self.cells(*words), [])
            self.assertIn("add --find both", self.output("rogues", *words))
            self.assertEqual(len(self.cells(*words, "--find", "both")), 3)
            self.assertNotIn("clearly", self.output("explore", *words, "--redo"))

    def test_explore_mentions_them(self):
        verdict = self.output("explore", self.genes)
        self.assertRegex(verdict, "c in g4.* are clearly misplaced or on overlong branches")
        self.assertEqual(len(json.loads(self.read("treeatlas.json"))["cells"]), 3)

    def test_what_needs_the_other_search_is_refused(self):
        words = ("rogues", self.genes, "--find")
        self.assertIn("no consensus", self.refusal(*words, "sequences", "--figure", "f.svg"))
        self.assertIn("--find taxa", self.refusal(*words, "taxa", "--write", "cells"))
        few = self.write("few.nwk", self.GENE * 4)
        self.assertIn("give more trees", self.refusal("rogues", few, "--find", "sequences"))


class ChosenTaxa(ProgramTest):
    def setUp(self):
        super().setUp()
        self.trees = self.write("trees.nwk", WANDERING)

    def test_names_and_files_of_names_prune_alike(self):
        drop, keep = self.write("drop", "x\r\n"), self.write("keep", "a\nb\nc\nd,e,f\n")
        for words in ("--drop-taxa x", f"--drop-taxa {drop}", f"--keep-taxa {keep}"):
            self.assertEqual(self.output("extract", self.trees, *words.split()), STEADY * 4)
        twice = self.output("extract", self.trees, "--keep-taxa", "a,b,c", "--keep-taxa", "e")
        self.assertEqual(names_in(twice), set("abce"))

    def test_the_analyses_see_the_pruned_trees(self):
        self.write("steady.nwk", STEADY * 4)
        for command in ("dist", "summarize", "rogues"):
            pruned = self.output(command, self.trees, "--drop-taxa", "x")
            self.assertEqual(pruned, self.output(command, "steady.nwk").replace("steady", "trees"))

    def test_a_merged_edge_is_collapsed_only_if_all_its_edges_are_weak(self):
        for inner, outer, left in ((30, 99, 2), (99, 30, 2), (30, 40, 1)):
            trees = self.write("s.nwk", f"(o,p,(x,(a,b){inner}){outer},q);")
            pruned = self.output("extract", trees, "--drop-taxa", "x", "--collapse-support", 50)
            self.assertEqual(pruned.count("("), left, pruned)

    def test_a_summary_records_the_choice(self):
        summary = self.output("summarize", self.trees, "--drop-taxa", "x,f", "--format", "nexus")
        self.assertIn('drop_taxa1="x",drop_taxa2="f"', summary)

    def test_an_unknown_name_is_refused(self):
        self.assertIn(
            "--drop-taxa names 'zebra'", self.refusal("check", self.trees, "--drop-taxa", "zebra")
        )

    def test_no_output_replaces_a_file_of_names(self):
        names = self.write("names", "x\n")
        told = self.refusal("extract", self.trees, "--drop-taxa", names, "-o", names)
        self.assertIn("is an input file", told)
        self.assertEqual(self.read(names), "x\n")

    def test_converge_prunes_its_burnin_too_and_reads_a_pipe_once(self):
        names = sorted(names_in(self.output("extract", WASPS[0], "--trees", 1)))[:6]
        words = ("converge", *WASPS, "--thin", 10, "--keep-taxa", "/dev/stdin")
        self.call(*words, input="\n".join(names))
        self.assertEqual(len(json.loads(self.read("treeatlas.json"))["runs"]), len(WASPS))

    def test_a_summary_is_rooted_on_what_is_left_of_the_outgroup(self):
        for method in ("consensus", "mcc", "medoid", "mean"):
            words = ("--outgroup", "e,f", "--drop-taxa", "x,f", "--method", method)
            self.assertRegex(self.output("summarize", self.trees, *words), r"^\(e:|,e:[\d.]+\);")

    def test_a_summary_is_rooted_where_a_dropped_outgroup_was(self):
        trees = self.write("o.nwk", "(o,a,(b,(c,(d,e))));\n" * 3 + "(o,b,(a,(c,(d,e))));\n")
        words = (trees, "--outgroup", "o", "--drop-taxa", "o")
        for method in ("consensus", "mcc", "medoid"):
            summary = self.output("summarize", *words, "--method", method)
            self.assertEqual(re.sub(r"[\d.]+", "", summary), "(a,(b,(c,(d,e))));\n")
        self.call("explore", *words)
        self.assertEqual(
            re.sub(r"[\d.]+", "", self.read("treeatlas.consensus.nwk")), "(a,(b,(c,(d,e))));\n"
        )


class Arrangements(ProgramTest):
    def assert_as_explored(self, *words):
        """Every arrangement of the first two conflicts, up to the third of each."""
        self.call("explore", *words, "--redo")
        table = rows(self.read("treeatlas.arrangements.tsv"))[1:]
        self.assertGreater(len(table[0]), 1)
        for conflict in range(1, min(len(table[0]), 3)):
            for number in {row[conflict] for row in table} & {"1", "2", "3"}:
                expected = [row[0] for row in table if row[conflict] == number]
                self.assertEqual(
                    self.chosen(*words, "--arrangement", f"{conflict}:{number}"), expected
                )
        return table

    def chosen(self, *words):
        return json.loads(self.output("extract", *words, "--json"))["names"]

    def two_conflicts(self):
        lefts = ["((a,b),c)"] * 3 + ["((a,c),b)"] * 2 + ["((b,c),a)"]
        rights = ["((d,e),f)"] * 3 + ["((d,f),e)"]
        return self.write("two.nwk", "".join(f"({x},{y},(g,h));\n" for x in lefts for y in rights))

    def test_the_burnin_is_the_one_that_explore_drops(self):
        self.assert_as_explored(*WASPS, "--thin", 20)
        self.assert_as_explored(*WASPS, "--thin", 20, "--burnin", "0trees")

    def test_an_edge_of_length_0_is_no_split_but_is_written(self):
        shapes = ["((a:1,b:1):0,c:1,(d:1,e:1):1);\n"] * 5 + ["((a:1,c:1):1,b:1,(d:1,e:1):1);\n"] * 4
        trees = self.write("zero.nwk", "".join(shapes) + "((a:1,b:1):1,c:1,(d:1,e:1):1);\n" * 3)
        self.assert_as_explored(trees)
        self.assertEqual(self.output("extract", trees, "--arrangement", "1:1"), shapes[0] * 5)

    def test_the_rooting_is_that_of_explore(self):
        trees = self.write("roots.nwk", "((a,b),(c,(d,e)));\n" * 5 + "(a,(b,(c,(d,e))));\n" * 4)
        self.assert_as_explored(trees, "--rooted")
        self.assertIn("no conflict 1", self.refusal("extract", trees, "--arrangement", "1:1"))
        self.assert_as_explored(self.two_conflicts(), "--outgroup", "a")

    def test_a_tree_has_one_of_the_arrangements_in_each_conflict(self):
        trees = self.two_conflicts()
        table = self.assert_as_explored(trees)
        expected = [row[0] for row in table if row[1] in "23" and row[2] == "1"]
        self.assertEqual(len(expected), 9)
        self.assertEqual(
            self.chosen(trees, "--arrangement", "1:2,2:1", "--arrangement", "1:3"), expected
        )

    def test_bad_numbers_are_refused(self):
        trees = self.two_conflicts()
        for words, cause in (
            ("--arrangement 1", "such as 1:2"),
            ("--arrangement 0:1", "--arrangement"),
            ("--arrangement 3:1", "these trees have 2 conflicts"),
            ("--arrangement 1:4", "choose from 1 to 3"),
            ("--arrangement 1:1 --trees 1", "leave out --trees"),
            ("--rooted", "is for --arrangement"),
        ):
            with self.subTest(words):
                self.assertIn(cause, self.refusal("extract", trees, *words.split()))


if __name__ == "__main__":
    unittest.main()
