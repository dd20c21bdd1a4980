"""Collapsing short edges, leaving out trees, and windows along a genome."""

import json
import re
import unittest
from random import Random
from xml.etree import ElementTree

from program import ProgramTest, rows

SHORT_EDGES = (
    "((Ash:1,Birch:1):0.000001,Cedar:1,(Dogwood:1,Elm:1):1);\n"
    "((Ash:1,Cedar:1):0.000001,Birch:1,(Dogwood:1,Elm:1):1);\n"
)
GENES = "g1 ((A,B),C,(D,E));\ng2 ((A,C),B,D);\ng3 ((A,B),E,(D,C));\ng4 (A,B,C);\n"


class ShortEdges(ProgramTest):
    def collapsed(self, trees, *words):
        return self.output("extract", self.write("t.nwk", trees), "--collapse-length", *words)

    def test_trees_that_differ_only_in_them_are_the_same(self):
        words = ("dist", self.write("t.nwk", SHORT_EDGES), "-m", "rf")
        self.assertEqual(rows(self.output(*words))[1][2], "2")
        done = self.call(*words, "--collapse-length", 0.001)
        self.assertEqual(rows(done.stdout)[1][2], "0")
        self.assertIn("collapsed 2 of the 4 inner edges", done.stderr)

    def test_the_limit_itself_goes_and_leaves_stay(self):
        tree = "((A:0.5,B:1):0.5,C:2,(D:1,E:1):0.75);"
        self.assertEqual(self.collapsed(tree, 0.5), "(A:0.5,B:1,C:2,(D:1,E:1):0.75);\n")

    def test_the_two_edges_at_a_root_are_one(self):
        tree = "((A:1,B:2):0.25,(C:1,D:3):0.5);\n"
        self.assertEqual(self.collapsed(tree, 0.5), tree)
        self.assertIn("(A:1,B:2,C:1,D:3);", self.collapsed(tree, 0.75))

    def test_dated_trees_keep_their_dates(self):
        tree = "(((A:1,B:1):0.25,C:1.25):1.75,D:3);"
        self.assertEqual(self.collapsed(tree, 0.5), "((A:1.25,B:1.25,C:1.25):1.75,D:3);\n")

    def test_edges_that_pruning_merges_are_measured_together(self):
        tree = "(((A:1,B:2):0.5,X:1):0.5,C:2,D:1);"
        self.assertEqual(self.collapsed(tree, 0.5, "--drop-taxa", "X"), "((A:1,B:2):1,C:2,D:1);\n")

    def test_verdicts_say_when_many_are_at_a_least_length(self):
        trees = self.write("t.nwk", SHORT_EDGES)
        for command in ("check", "explore", "rogues"):
            remark = "50% of the inner branches have the least length .* --collapse-length 1e-06"
            self.assertRegex(self.output(command, trees), remark)
        self.assertNotIn("least length", self.output("check", trees, "--collapse-length", "1e-06"))

    def test_trees_without_lengths_are_refused(self):
        told = self.refusal("extract", self.write("g.nwk", GENES), "--collapse-length", 1)
        self.assertIn("no branch lengths", told)


class LeavingOutTrees(ProgramTest):
    def kept(self, *words):
        table = self.output("dist", self.write("g.nwk", GENES), "-m", "rf", "--shared-taxa", *words)
        return rows(table)[0][1:]

    def test_by_their_number_of_taxa_after_pruning(self):
        self.assertEqual(self.kept("--min-taxa", 4), ["g1", "g2", "g3"])
        self.assertEqual(self.kept("--min-taxa", 4, "--drop-taxa", "A"), ["g1", "g3"])
        self.assertIn("the largest has 5", self.refusal("check", "g.nwk", "--min-taxa", 6))

    def test_by_name_or_by_a_file_of_names(self):
        self.assertEqual(self.kept("--drop-trees", "g4,g2"), ["g1", "g3"])
        listed = self.write("bad.txt", '# paralogs\r\n"g1"\r\n\r\nG4\r\n')
        self.assertEqual(self.kept("--drop-trees", listed), ["g2", "g3"])

    def test_by_number_or_by_file(self):
        one, two = (self.write(name, SHORT_EDGES) for name in ("one.nwk", "two.nwk"))
        self.assertEqual(self.output("extract", one, "--drop-trees", 1).count("(Ash:1,Cedar"), 1)
        found = json.loads(self.output("check", one, two, "--drop-trees", "two", "--json"))
        self.assertEqual(found["trees"], 2)

    def test_a_wrong_name_is_refused_with_its_line(self):
        words = ("check", self.write("g.nwk", GENES), "--drop-trees")
        self.assertRegex(self.refusal(*words, self.write("bad.txt", "g1\ng9\n")), "bad.txt.*2.*g9")
        self.assertIn("every tree", self.refusal(*words, "g1,g2,g3,g4"))


class Windows(ProgramTest):
    AB, AC = "((A,B),C,D);", "((A,C),B,D);"
    TABLE = "scaffold\tstart\tend\n" + "".join(f"s1\t{i}01\t{i + 1}00\n" for i in range(1, 6))

    def starts(self, lines, table=TABLE):
        trees = self.write("w.nwk", "".join(line + "\n" for line in lines))
        self.call("explore", trees, "--window-file", self.write("w.tsv", table), "--redo")
        header, *body = rows(self.read("treeatlas.covariates.tsv"))
        return {row[0]: row[header.index("start")] for row in body}

    def test_a_window_without_a_tree_keeps_its_place(self):
        for gap in ("NA", "NA;", ""):
            with self.subTest(gap):
                found = self.starts([gap, self.AB, gap, self.AC, gap])
                self.assertEqual(found, {"2": "201", "4": "401"})
        self.assertEqual(self.starts([self.AB[:-1], "NA", "", "", self.AC[:-1]])["5"], "501")

    def test_spacing_is_no_window_if_each_tree_has_a_row(self):
        self.assertEqual(self.starts([self.AB, "", self.AC, ""] * 2 + [self.AB])["3"], "301")

    def test_a_bed_file_needs_no_header(self):
        found = self.starts([self.AB, self.AC], "chr1\t0\t100\nchr1\t100\t200\n")
        self.assertEqual(found, {"1": "0", "2": "100"})

    def test_rows_that_do_not_match_the_windows_are_refused(self):
        trees = self.write("w.nwk", f"{self.AB}\nNA\n{self.AC}\n{self.AC}\n")
        told = self.refusal("check", trees, "--window-file", self.write("w.tsv", self.TABLE))
        self.assertIn("5 rows cannot be joined in order to 3 trees and 1 line with NA", told)

    def test_only_a_table_of_windows_may_lack_a_tree(self):
        body = f"\tstart\ttree\nX\t1\t{self.AB}\nX\t2\tNA\nX\t3\t{self.AC}\n"
        done = self.call("check", self.write("w.tsv", "chrom" + body))
        self.assertIn("2 trees", done.stdout)
        self.assertIn("1 window has no tree", done.stderr)
        self.assertIn("has no tree", self.refusal("check", self.write("p.tsv", "patient" + body)))


class AlongTheGenome(ProgramTest):
    def plot(self, table):
        """The words of the figure, and for each colour the left and right ends of its areas."""
        self.call("explore", self.write("w.tsv", table), "--figures", "plots", "--redo")
        picture = ElementTree.fromstring(self.read("plots/genome_1.svg"))
        areas = {}
        for area in next(group for group in picture if group.get("id") == "bands"):
            across = [float(x) for x in re.findall(r"[ML]([\d.]+)", area.get("d"))]
            areas.setdefault(area.get("fill"), []).append((min(across), max(across)))
        return set(picture.itertext()), areas

    def test_each_arrangement_is_drawn_where_it_is_and_a_gap_stays_empty(self):
        shapes = [Windows.AB] * 12 + ["NA"] * 6 + [Windows.AC] * 8
        lines = [f"<X>\t{i * 1000}\t{i * 1000 + 1000}\t{tree}\n" for i, tree in enumerate(shapes)]
        words, areas = self.plot("Chrom\tStart\tEnd\tTree\n" + "".join(lines))
        self.assertLessEqual({"<X>", "20 kb"}, words)
        ((left, first_end),), ((second_start, right),) = areas["#0072b2"], areas["#e69f00"]
        self.assertAlmostEqual((first_end - left) / (right - left), 12 / 26)
        self.assertAlmostEqual((second_start - left) / (right - left), 18 / 26)
        # With no ends, a window reaches the next.
        starts = [f"<X>\t{i * 1000:,}\t{tree}\n" for i, tree in enumerate(shapes)]
        self.assertEqual(self.plot("scaffold\tstart\ttree\n" + "".join(starts))[1], areas)

    def test_several_tips_for_a_species_give_weights(self):
        # In the second window, one of A's two tips goes with B and the other with C.
        trees = "(((A1,A2),B1),C1,D1);\n((A1,B1),(A2,C1),D1);\nNA\n"
        table = "chr\tstart\tend\nX\t0\t10\nX\t10\t20\nX\t20\t30\n"
        words = (self.write("w.nwk", trees), "--tip-pattern", "^(.)")
        self.assertIn("--window-file", self.refusal("weights", *words, "--figure", "f.svg"))
        words += ("--window-file", self.write("w.tsv", table))
        self.call("weights", *words, "--figure", "f.svg")
        self.assertRegex(self.read("f.svg"), r"\(A,B\)[^<]*: 75%")
        self.call("explore", *words, "--figures", "plots")
        self.assertEqual(self.read("plots/genome_weights.svg"), self.read("f.svg"))

    def test_a_stretch_is_told_once_and_not_for_each_column_of_positions(self):
        shapes = Random(1).choices([Windows.AB, Windows.AC], (9, 1), k=600)
        shapes[250:350] = Random(2).choices([Windows.AB, Windows.AC], (1, 9), k=100)
        lines = [f"X\t{i}01\t{i + 1}00\t{tree}\n" for i, tree in enumerate(shapes)]
        self.call("explore", self.write("w.tsv", "chr\tstart\tend\ttree\n" + "".join(lines)))
        columns = [row[1] for row in rows(self.read("treeatlas.associations.tsv"))]
        self.assertIn("start", columns)
        self.assertNotIn("end", columns)

    def test_a_position_that_may_be_in_thousands_is_not_guessed(self):
        table = f"chr\tpos\ttree\n1\t1\t{Windows.AB}\n1\t50.001\t{Windows.AC}\n"
        told = self.call("explore", self.write("w.tsv", table)).stderr
        self.assertRegex(told, "'50.001', but positions are numbers of bases.*nothing is plotted")

    def test_a_window_file_without_places_is_told(self):
        trees = self.write("w.nwk", f"{Windows.AB}\n{Windows.AC}\n")
        table = self.write("w.tsv", "region\tsites\nleft\t5\nright\t7\n")
        told = self.call("explore", trees, "--window-file", table).stderr
        self.assertIn("nothing is plotted along the genome", told)


if __name__ == "__main__":
    unittest.main()
