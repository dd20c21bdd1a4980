"""What the trees of DendroPy, Biopython and tskit hold besides their shapes."""

import gzip
import io
import logging

import dendropy
import msprime
import numpy as np
import treeatlas as ta
import tskit
from Bio import Phylo
from program import ROOT, ProgramTest

logging.getLogger("treeatlas").setLevel(logging.ERROR)

OUTBREAK = gzip.decompress((ROOT / "examples" / "outbreak.trees.gz").read_bytes()).decode()


def with_biopython(text, form="newick"):
    return list(Phylo.parse(io.StringIO(text), form))


def annotations(tree):
    return [{each.name: each.value for each in node.annotations} for node in tree]


class Annotations(ProgramTest):
    def test_a_trait_is_summarized_as_from_the_file(self):
        expected = annotations(ta.summarize(OUTBREAK, method="mcc").trees.to_dendropy()[0])
        self.assertIn("region.set.prob", expected[0])
        for form in (
            dendropy.TreeList.get(data=OUTBREAK, schema="nexus", preserve_underscores=True),
            with_biopython(OUTBREAK, "nexus"),
            ta.read_trees(OUTBREAK).to_dendropy(),
            ta.read_trees(OUTBREAK).to_biopython(),
        ):
            with self.subTest(type(form[0])):
                ours = ta.summarize(form, method="mcc").trees.to_dendropy()[0]
                self.assertEqual(annotations(ours), expected)

    def test_a_support_in_a_comment_is_read(self):
        for text in (
            "((a,b)[&posterior=0.9],(c,d)[&posterior=0.6],e);",
            "((a,b):1[90],(c,d):1[60],e);",
        ):
            for form in (dendropy.Tree.get(data=text, schema="newick"), with_biopython(text)):
                collapsed = ta.read_trees(form, collapse_support=70)
                distance = ta.dist(collapsed, against="((a,b),c,d,e);", metric="rf")
                self.assertEqual(distance.tolist(), [[0]])

    def test_odd_values_cannot_break_a_tree(self):
        tree = dendropy.Tree.get(data="(a,b,c);", schema="newick")
        tree.annotations.add_new("lnP", -3.5)
        leaf = tree.leaf_nodes()[0]
        leaf.annotations.add_new("host", 'bat, [wild] "x"')
        leaf.edge.annotations.add_new("range", [1, 2.5])
        trees = ta.read_trees(tree)
        self.assertEqual(list(ta.read_trees(trees[0])), list(trees))
        self.assertRegex(trees[0], r'a\[&host="bat, _wild_ _x_?"\]:?\[&range={1,2.5}\]')
        self.assertEqual(trees.to_dendropy()[0].annotations.get_value("lnP"), "-3.5")

    def test_a_named_clade_keeps_its_supports(self):
        (tree,) = with_biopython("((a,b)X,(c,d)Y,e);")
        tree.root[0].confidence, tree.root[1].confidence = 90, 60
        for form in (tree, tree.as_phyloxml()):
            self.assertNotIn("Y", ta.read_trees(form, collapse_support=70)[0])
            self.assertIn("X", ta.read_trees(form, collapse_support=70)[0])

    def test_tags_are_no_part_of_names_as_in_a_file(self):
        for text in (
            "((Ash{Test},Elm)N{Ref},Fir,Oak);",
            "((Ash#1,Elm)#2,Fir$1,lane_5#1);",
            "((Ash#0.0011,Elm#1),Fir,Oak);",
            "((Ash#1,Elm),Fir,Oak);\n((Ash,Fir),Elm,Oak);",
        ):
            self.assertEqual(list(ta.read_trees(with_biopython(text))), list(ta.read_trees(text)))
        (tree,) = with_biopython("(a,b,c);")
        tree.root[0].name, tree.root[1].name, tree.root[2].name = "Ash #1", "Elm '#2'", "'Fir{x}'"
        self.assertEqual(ta.read_trees(tree).taxa, ["Ash", "Elm", "Fir{x}"])


def simulated(samples=6, **options):
    options = {"sequence_length": 1e6, "recombination_rate": 2e-9, **options}
    return msprime.sim_ancestry(samples, population_size=1e4, random_seed=1, **options)


class TreeSequences(ProgramTest):
    def assert_same_trees(self, ours, newick):
        self.assertEqual(len(ours), len(newick))
        for i, text in enumerate(newick):
            distance = ta.dist(ours[[i]], against=text, metric="kf", rooted=True)
            self.assertAlmostEqual(distance[0, 0], 0)

    def places(self, trees):
        table = ta.read_trees(trees).table
        return [list(table[name]) for name in ("chromosome", "start", "end")]

    def test_the_trees_are_tskits(self):
        whole = simulated(record_full_arg=True)
        for sequence in (whole, whole.simplify([7, 2, 9, 4], filter_nodes=False)):
            self.assertGreater(sequence.num_trees, 20)
            newick = [tree.as_newick() for tree in sequence.trees()]
            self.assert_same_trees(ta.read_trees(sequence), newick)
            self.assert_same_trees(ta.read_trees(sequence.trees()), newick)
            self.assert_same_trees(ta.read_trees(sequence.first()), newick[:1])

    def test_the_trees_have_their_places_on_the_genome(self):
        for sequence in (simulated(), simulated(discrete_genome=False)):
            names, starts, ends = self.places({"chrX": sequence})
            self.assertEqual(set(names), {"chrX"})
            np.testing.assert_array_equal([*starts, ends[-1]], list(sequence.breakpoints()))
        self.assertIn("genome_1", ta.explore(simulated(3, recombination_rate=2e-8)).figures)
        groups = {"tip": [f"n{i}" for i in range(12)], "group": list("AAABBBCCCDDD")}
        weights = ta.weights([sequence, sequence], tip_map=groups)
        self.assertIn("<svg", next(iter(weights.figures.values())))

    def test_gaps_are_left_out_and_several_roots_refused(self):
        sequence = simulated().keep_intervals([[2e5, 9e5]])
        with self.assertLogs("treeatlas") as logged:
            _, starts, ends = self.places(sequence)
        self.assertIn("left out 2 of the", logged.output[0])
        self.assertEqual((starts[0], ends[-1]), (2e5, 9e5))
        with self.assertRaisesRegex(ta.InputError, r"tree 1, from 0 to \d+, has \d+ roots; recap"):
            ta.read_trees(simulated(end_time=5000))

    def test_a_sample_may_be_missing_or_an_ancestor(self):
        tables = tskit.TableCollection(10)
        for time in (0, 0, 0, 1):
            tables.nodes.add_row(tskit.NODE_IS_SAMPLE, time)
        root = tables.nodes.add_row(time=3)
        for end, parent, child in ((10, 3, 0), (10, root, 1), (4, root, 2), (10, root, 3)):
            tables.edges.add_row(0, end, parent, child)
        expected = ["((n0:1,n3:0):2,n1:3,n2:3);", "((n0:1,n3:0):2,n1:3);"]
        self.assert_same_trees(
            ta.read_trees(tables.tree_sequence()), [f"[&R]{x}" for x in expected]
        )
