"""Leaves and inner nodes get the names that the programs which wrote them meant."""

import json
import unittest

from program import ProgramTest

ABCD = ["a", "b", "c", "d"]
APES = ["human", "chimp", "mouse", "rat"]


def nexus(*blocks):
    return "#NEXUS\n" + "\n".join(blocks) + "\n"


class LabelTest(ProgramTest):
    def taxa(self, text, *options):
        return json.loads(self.output("check", self.write("t", text), "--json", *options))["taxa"]

    def trees(self, text, *options):
        return self.output("extract", self.write("t", text), *options).splitlines()

    def messages(self, text, *options):
        return self.call("extract", self.write("t", text), *options).stderr

    def refused(self, text, *options):
        return self.refusal("check", self.write("t", text), *options)

    def distance(self, text, *options):
        table = self.output("dist", self.write("t", text), "-m", "rf", *options)
        return float(table.splitlines()[-1].split("\t")[1])


class InnerNames(LabelTest):
    def test_a_programs_names_for_nodes_are_no_taxa(self):
        text = "(((A:1,B:1)NODE_2:1)NODE_1:1,(C:1,D:1)NODE_3:1,E:1)NODE_0;"
        self.assertEqual(self.trees(text), ["((A:1,B:1)NODE_2:2,(C:1,D:1)NODE_3:1,E:1)NODE_0;"])
        self.assertEqual(self.taxa(text), list("ABCDE"))
        self.assertRegex(self.messages(text), "took none as taxa and left 4 .*--inner-taxa")

    def test_supports_are_no_names(self):
        for label in ["95", "0.9", "88.1/97", "100/NA", "/0.9/1e-3", "-nan", "'[q1=0.9]'", "'>1'"]:
            self.assertEqual(self.messages(f"(((a,b){label}){label},c,d);"), "", label)

    def test_changes_of_type_in_a_trace_are_no_taxa(self):
        tree = '((1[&type="NZ"]:1,(2:0.4)8[&type="NZ"]:0.6)5:1,(3:1.5,(4:1)1:0.5)6:0.5)7:0;'
        text = nexus(
            "begin trees; translate 1 a, 2 b, 3 c, 4 d;",
            f"tree STATE_0 = {tree}\ntree STATE_10 = {tree}\nend;",
        )
        self.assertEqual(self.taxa(text), ABCD)
        self.assertEqual(self.messages(text, "--burnin", "0%"), "")

    def test_a_leaf_of_any_tree_in_any_file_is_a_taxon(self):
        inner, leaf = "(((a:1,b:1):1)x:2,c:4);\n", "(((a:1,b:1):1,x:0):2,c:4);\n"
        for text in (inner + leaf, leaf + inner):
            self.assertEqual(self.trees(text), [leaf.strip()] * 2)
        self.write("later", leaf)
        self.assertEqual(self.trees(inner, "later"), [leaf.strip()] * 2)
        self.assertIn("took 1 ('x') as taxa and left none", self.messages(inner, "later"))
        self.assertEqual(self.trees("((a,b)x,c,d);((a,b),x,c,d);")[0], "((a,b,x),c,d);")

    def test_a_support_is_not_the_numbered_leaf_of_another_tree(self):
        self.assertEqual(self.trees("(3,4,(1,2)5);((1,5),3,4);")[0], "(3,4,(1,2)5);")

    def test_a_name_that_the_same_tree_has_elsewhere_is_left(self):
        self.assertEqual(self.trees("((a,b)a,c,d);"), ["((a,b)a,c,d);"])
        self.assertEqual(self.trees("((a,b)x,(c,d)x,e);(a,x,c);")[0], "((a,b)x,(c,d)x,e);")

    def test_the_files_list_of_taxa_is_evidence(self):
        for start, tree in [
            ("begin taxa; taxlabels a b c x; end; begin trees;", "(((a,b))x,c)y"),
            ("begin taxa; taxlabels a b c x; end; begin trees;", "(((1,2))4,3)"),
            ("begin taxa; taxlabels a b c x; end; begin trees; translate 1 a;", "(((1,b))x,c)"),
            ("begin trees; translate 1 a, 2 b, 3 c, 4 x;", "(((1,2))4,3)"),
        ]:
            text = nexus(start, f"tree t = {tree}; end;")
            self.assertCountEqual(self.taxa(text), "abcx", text)

    def test_a_listed_name_of_a_clade_is_no_taxon(self):
        text = nexus("begin taxa; taxlabels a b c x; end; begin trees; tree t = ((a,b)x,c); end;")
        self.assertEqual(self.trees(text), ["((a,b)x,c);"])

    def test_an_annotation_is_evidence(self):
        for note, taxa in [("sampled_ancestor=0.9", "abcx"), ("sampled_ancestor=0", "abc")]:
            for node in (f"x[&index=4,{note}]:1", f"x:[&{note}]1"):
                self.assertCountEqual(self.taxa(f"(((a:1,b:1):1){node},c:1);"), taxa)

    def test_a_one_child_node_of_a_trace_is_evidence(self):
        tree = "((((a:1,b:1)n:1)x:1,((c:1)wet:1)wet:1):1)origin;"
        self.assertCountEqual(self.taxa(f"Iteration\ttree\n0\t{tree}\n10\t{tree}\n"), "abcx")
        self.assertCountEqual(self.taxa(f"{tree}\n{tree}\n"), "abc")

    def test_clone_trees(self):
        text = (
            "((Birch:1,(Cedar:1,Dogwood:2)Elm:1)Ash:1,Fir:1);\n"
            "((Birch:1,(Cedar:1,Dogwood:2)Ash:1)Elm:1,Fir:1);\n"
        )
        self.assertEqual(len(self.taxa(text, "--inner-taxa")), 6)
        self.assertEqual(self.distance(text, "--inner-taxa", "--rooted"), 2)
        self.assertEqual(self.distance(text, "--rooted"), 0)
        self.assertEqual(
            self.trees("((2,(4)3)1,5)root;", "--inner-taxa"), ["[&R] ((2,(4,3),1),5,root);"]
        )
        self.assertEqual(self.trees("((a,b)a,c,d);", "--inner-taxa"), ["((a,b)a,c,d);"])
        self.assertIn("'90' on two nodes", self.refused("((a,b)90,(c,d)90);", "--inner-taxa"))


class Dialects(LabelTest):
    def test_tags_are_no_parts_of_names(self):
        for tagged in [
            "((a{Test}:1,b:1){Test}:1,c{Test,Other}:1,'d'{Reference}:1{x});",
            "((a #1,b $2) #1,c '#1',d:1 #3);",
            "((a#1,b$2)#1,c,d)$3;",
            "((a #0.0011: 0.01, b#0.0012: 0.01)ab #0.003: 0.02, c #1e-3: 0.02, d # 2) #0.005;",
            "((a#1,b$1),c,d);\n((a#2,b),c,d);",
        ]:
            self.assertCountEqual(self.taxa(tagged + "\n((a,b),c,d);"), ABCD, tagged)

    def test_tags_become_annotations(self):
        self.assertEqual(
            self.trees("((a{Test}:1,b:1)90 #1:2,c:1,d:1);"),
            ['((a[&tag="Test"]:1,b:1)90[&tag="#1"]:2,c:1,d:1);'],
        )
        self.assertEqual(self.trees("(a#1,b,c);(a,b,c);")[0], '(a[&tag="#1"],b,c);')

    def test_names_that_only_look_tagged_stay_whole(self):
        names = ["6259_5#1", "6259_5#2", "6259_5", "HG002#1#chr1", "x{1}y", "cell#R1", "#7"]
        self.assertEqual(self.taxa(f"({','.join(names)});"), names)
        self.assertEqual(self.taxa("('a #1','b{x}','c#1');(c,d,e);")[:3], ["a #1", "b{x}", "c#1"])

    def test_networks_are_refused(self):
        for network in [
            "((A:1,(B:1,E:1)#H1:1):1,(#H1:1,C:1):1,D:1);",
            "((#H7:::0.3,C),(A,(B)#H7:::0.7),D);",
            "((x#H1:1::0.3,C),(A,(B)x#H1:1::0.7),D);",
            "((A,(B)x#LGT1),(x#LGT1,C),D);",
            "((A,(B)#1),(#1,C),D);",
            "((A,(B)h[&phi=0.7,tau-parent=yes]),(h[&phi=0.3],C),D);",
            nexus("begin networks; network n = ((A,(B)#H1),(#H1,C),D); end;"),
        ]:
            self.assertIn("a network", self.refused(network), network)

    def test_simmap_trees_are_plain_trees(self):
        old = "((1:{wet,0.25:dry,0.75},2:{dry,1}):{0,2},3:{wet,3});"
        new = "((1:[&map={wet,0.25,dry}]1,2:[&map={dry}]1):[&map={0}]2,3:[&map={wet}]3);"
        self.write("plain", "((1:1,2:1):2,3:3);")
        block = "BEGIN {}; TRANSLATE 1 '1', 2 '2', 3 '3'; TREE * UNTITLED = [&R] {} END;"
        forms = [old, new, nexus(block.format("SMPTREES", old)), nexus(block.format("TREES", new))]
        for text in forms:
            table = self.output("dist", self.write("t", text), "plain", "-m", "kf", "--rooted")
            self.assertEqual(table.splitlines()[-1].split("\t")[1:], ["0", "0"], text)
        self.assertIn("SIMMAP", self.refused("((a:{wet},b:1):1,c:1);"))

    def test_lengths_that_are_not_numbers_are_missing(self):
        for word in ["NaN", "-nan", "NA", "None", "-nan(ind)"]:
            self.assertEqual(
                self.trees(f"((a:{word},b:1):{word},c:1,d:1);"), ["((a,b:1),c:1,d:1);"]
            )
        text = (
            "(Ash:NaN,(Birch:NaN,((Cedar:NaN,Dogwood:NaN)0.9:0.4,(Fir:NaN,Gum:NaN)-nan:-nan)1:0.7)"
            ":NaN);\n(Ash,Birch,(Cedar,(Dogwood,(Fir,Gum))));"
        )
        self.assertEqual(self.distance(text), 2)

    def test_ms_output_gives_all_its_trees(self):
        tree = "(1:1.5,(2:0.5,3:0.5):1);"
        sites = "segsites: 2\npositions: 0.008 0.086 \n10\n01\n01\n"
        for trees, count in [(f"{tree}\n", 3), (f"[12]{tree}\n[88]{tree}\n", 6)]:
            for end in (sites, "segsites: 0\n", "time:\t1.5\t3.5\nprob: 0.2\n" + sites):
                text = "ms 3 3 -T -t 2\n1 2 3\n" + f"\n//\n{trees}{end}" * 3
                self.assertEqual(self.trees(text), [tree] * count)
                self.assertEqual(self.messages(text), "")

    def test_accents_match_however_they_are_composed(self):
        text = "((a,b),c,Mu\u0308ller);\n((a,c),b,M\u00fcller);"
        self.assertEqual(self.taxa(text), ["a", "b", "c", "M\u00fcller"])
        for name in ("Mu\u0308ller", "M\u00fcller"):
            self.assertEqual(len(self.trees(text, "--outgroup", name)), 2)


class ListsOfTaxa(LabelTest):
    HOSTS = "BEGIN TAXA; TITLE 'The hosts'; DIMENSIONS NTAX=4; TAXLABELS a b c d; END;"
    LICE = "BEGIN TAXA; TITLE Lice; DIMENSIONS NTAX=4; TAXLABELS w x y z; END;"
    TREES = "BEGIN TREES; {} TREE t = ((1,2),(3,4)); END;"
    MATRICES = (
        ("NCHAR=2; FORMAT DATATYPE=DNA", "human AC\nchimp AC\nmouse GT\nrat GT\n"),
        ("NCHAR=2", "human AC chimp A[x]C 'mouse' (GT)T rat {A C}T"),
        ("NCHAR=4", "[ 1 3 ]\nhuman\nAC GT\nchimp\nAA GT\nmouse\nGG\nTT\nrat CC GT\n"),
        ("NCHAR=2; FORMAT INTERLEAVE", "human A\nchimp A\nmouse G\nrat G\n\n" * 2),
        ("NCHAR=2; FORMAT interleave = yes", "human A\nchimp A\nmouse G\nrat G\n" * 2),
        ("NCHAR=2; FORMAT DATATYPE=CONTINUOUS", "human 1.5 2\nchimp 1\n2\nmouse 3 4\nrat 5 6"),
    )

    def data(self, settings, rows, block="DATA"):
        return f"BEGIN {block}; DIMENSIONS NTAX=4 {settings};\nMATRIX\n{rows};\nEND;"

    def test_link_chooses_the_list(self):
        for link, taxa in [("LINK TAXA = the_Hosts;", "abcd"), ("link x=y taxa=Lice;", "wxyz")]:
            text = nexus(self.HOSTS, self.LICE, self.TREES.format(link))
            self.assertEqual(self.taxa(text), list(taxa))

    def test_a_doubtful_list_is_not_guessed(self):
        for link, cause in [("", "several lists of taxa"), ("LINK TAXA=Fleas;", "title 'Fleas'")]:
            self.assertIn(
                cause, self.refused(nexus(self.HOSTS, self.LICE, self.TREES.format(link)))
            )
        named = "BEGIN TREES; TREE t = ((a,b),(c,d)); END;"
        self.assertEqual(self.taxa(nexus(self.HOSTS, self.LICE, named)), ABCD)
        broken = self.data("NCHAR=2", "a AC\nb AC\nc AC\n")
        self.assertIn("cannot be made out", self.refused(nexus(broken, self.TREES.format(""))))
        self.assertEqual(self.taxa(nexus(broken, named)), ABCD)

    def test_damage_never_shifts_or_loses_the_names_in_silence(self):
        trees = self.TREES.format("")
        self.assertIn("NTAX", self.refused(nexus(self.HOSTS.replace(" a ", " a a2 "), trees)))
        pasted = self.data(*self.MATRICES[0]).replace("BEGIN ", "BEGIN\u00a0")
        self.assertIn("line 2: the command 'BEGIN", self.refused(nexus(pasted, trees)))
        self.assertEqual(self.taxa("((a,b),c,d);((a,\u00a0c),b\u00a0,d);"), ABCD)

    def test_joined_files_keep_their_own_lists(self):
        trees = self.TREES.format("")
        text = nexus(self.HOSTS, trees) + nexus(self.LICE, trees)
        self.assertEqual(self.trees(text), ["((a,b),(c,d));", "((w,x),(y,z));"])

    def test_a_matrix_names_the_leaves(self):
        for settings, rows in self.MATRICES:
            for block in ("DATA", "CHARACTERS"):
                text = nexus(self.data(settings, rows, block), self.TREES.format(""))
                self.assertEqual(self.taxa(text), APES, text)

    def test_a_taxa_block_outranks_the_order_of_rows(self):
        matrix = self.data("NCHAR=1", "d A\nc A\nb A\na A\n", "CHARACTERS")
        self.assertEqual(self.taxa(nexus(self.HOSTS, matrix, self.TREES.format(""))), ABCD)

    def test_tnt_takes_names_from_a_matrix_file(self):
        tread = "tread 'trees from TNT'\n(0 (1 (2 3 )));\nproc-;\n"
        rows = "human 0[01]\nchimp 01\nmouse 11\nrat 10\n"
        for matrix in [
            f"mxram 100;\nxread\n'a title'\n2 4\n{rows};\nproc/;\n",
            f"xread 4 4\n&[num]\n{rows}&[num]\n{rows};",
            "xread 2 4\nhuman\n0[01]\nchimp\n01\nmouse\n11\nrat\n10\n;",
            *(nexus(self.data(*matrix)) for matrix in self.MATRICES),
        ]:
            option = ("--taxa-from", self.write("m", matrix))
            self.assertEqual(self.trees(tread, *option), ["(human,(chimp,(mouse,rat)));"], matrix)
        self.assertEqual(self.messages(tread, *option), "")
        self.assertEqual(self.taxa(nexus(self.TREES.format("")), *option), APES)
        self.assertIn("leaf number '4'", self.refused("tread (0 (1 (2 4)));", *option))
        self.assertIn("from 0 or from 1", self.refused("((1,2),3);", *option))
        self.assertIn("--taxa-from", self.messages(tread))
        self.assertIn("no matrix", self.refused(tread, "--taxa-from", self.write("m", tread)))


if __name__ == "__main__":
    unittest.main()
