import json
import random
import unittest

from program import WASPS, ProgramTest, random_trees, rows

MAPS = ["pcoa", "cailliez", "sammon", "kruskal", "cca", "diffusion", "laplacian", "tsne"]
FORMS = {
    "ours": "tree\ta\tb\tc\na\t0\t3\t4.5\nb\t3\t0\t5\nc\t4.5\t5\t0\n",
    "titled": '\ufeffA title\r\n\r\n,"a","b","c"\r\n"a",0,3,4.5\r\n,,,\r\nb,3,0,5\r\nc,4.5,5,0',
    "european": "x;a;b;c\na;0;3;4,5\nb;3;0;5\nc;4,5;5;0\n",
    "r": '"a" "b" "c"\n"a" 0 3 4.5\n"b" 3 0 5\n"c" 4.5 5 0\n',
    "no header": "a,0,3,4.5\nb,3,0,5\nc,4.5,5,0\n",
    "only header": "a,b,c\n0,3,4.5\n3,0,5\n4.5,5,0\n",
    "lower": ",a,b,c\na,,,\nb,3,,\nc,4.5,5,\n",
    "upper": ",a,b,c\na,0,3,4.5\nb,NA,0,5\nc,NA,NA,0\n",
    "long": "tree1\ttree2\tdistance\na\tb\t3\na\tc\t4.5\nb\tc\t5\n",
    "phylip": "  3\na     0 3 4.5\nb  3 0\n  5\nc 4.5 5 0\n",
    "phylip lower": "3\na\nb 3\nc 4.5 5\n",
    "phylip after a tab": "\t3\na\t0\t3\t4.5\nb\t3\t0\t5\nc\t4.5\t5\t0\n",
    "iqtree": "3 3\na   0 3 4.5\nb   3 0 5\nc   4.5 5 0\n",
    "mega": ",a,b,c\na,,,\nb,3,,\nc,4.5,5,\n\nTable. Estimates of divergence\nOf 3 sequences.\n",
    "melted": "Var1,Var2,value\na,a,0\na,b,3\na,c,4.5\nb,c,5\n",
    "pairs": "a b 3\na c 4.5\nb c 5\n",
    "phylip upper": "3\na 3 4.5\nb 5\nc\n",
}


def grid(values, names=None):
    names = names or [f"p{i}" for i in range(len(values))]
    return "".join(
        "\t".join(map(str, [n, *row])) + "\n" for n, row in zip(names, values, strict=True)
    )


class Matrices(ProgramTest):
    def test_every_form_gives_one_map(self):
        expected = self.output("map", "--matrix", "-", input=FORMS["ours"])
        for name, text in FORMS.items():
            with self.subTest(name):
                self.assertEqual(self.output("map", "--matrix", "-", input=text), expected)

    def test_names_may_be_numbers_or_hold_spaces(self):
        for text, names in (
            ("0 3 4\n3 0 5\n4 5 0\n", ["1", "2", "3"]),
            (",0,1,2\n0,0,3,4\n1,3,0,5\n2,4,5,0\n", ["0", "1", "2"]),
            ("2\nTaxon 1    0 3\nHomo sap   3 0\n", ["Taxon 1", "Homo sap"]),
        ):
            found = rows(self.output("map", "--matrix", "-", input=text))
            self.assertEqual([row[0] for row in found[1:]], names)

    def test_numbers_at_the_edge_are_told_from_distances(self):
        expected = [row[1:] for row in rows(self.output("map", "--matrix", "-", input=FORMS["r"]))]
        for text, names in (
            ("NA,3,4.5\n3,NA,5\n4.5,5,NA\n", "123"),
            ("NA,NA,NA\n3,NA,NA\n4.5,5,NA\n", "123"),
            (",3,4.5\n3,,5\n4.5,5,\n", "123"),
            ("2e-8 3 4.5\n3 2e-8 5\n4.5 5 2e-8\n", "123"),
            ("0,1,2\n0,3,4.5\n3,0,5\n4.5,5,0\n", "012"),
            ('"1","2","3"\n0,3,4.5\n3,0,5\n4.5,5,0\n', "123"),
            ("   0 1 2\n0  0 3 4.5\n1  3 0 5\n2  4.5 5 0\n", "012"),
            (",0,1,2\n0,,3,4.5\n1,3,,5\n2,4.5,5,\n", "012"),
            (",7,2,5\n7,NA,3,4.5\n2,3,NA,5\n5,4.5,5,NA\n", "725"),
            ("1 0\n2 3 0\n3 4.5 5 0\n", "123"),
        ):
            with self.subTest(text):
                found = rows(self.output("map", "--matrix", "-", input=text))
                self.assertEqual([row[1:] for row in found], expected)
                self.assertEqual([row[0] for row in found[1:]], list(names))

    def test_our_own_matrices_give_what_the_trees_do(self):
        trees = self.write("t.nwk", random_trees(40, 6))
        expected = self.output("cluster", trees, "-k", 3, "--method", "ward")
        for form in ("square", "long", "phylip", "npy"):
            self.call("dist", trees, "--format", form, "-o", "m.gz")
            words = ("cluster", "--matrix", "m.gz", "-k", 3, "--method", "ward")
            self.assertEqual(self.output(*words), expected)

    def test_bad_matrices_name_the_place(self):
        for text, message in (
            ("a 0 1\nb 2 0\n", "line 2: the matrix is not symmetric"),
            ("a 0 -1\nb -1 0\n", "line 1: the distance from 'a' to 'b' is -1"),
            ("a 1 0.5\nb 0.5 1\n", "not similarities"),
            ("a 0 1 2\nb 1 0 3\n", "must be square"),
            ("a,0,1,2\nb,1,0,x\nc,2,3,0\n", "line 2: 'x' in column 4"),
            (",b,a\na,0,1\nb,1,0\n", "in one order"),
            (",2,4\n2,,6\n4,6,\n", "could be names or distances"),
            ("a 0 1e50\nb 1e50 0\n", "rescale them"),
            ("4\na 0 1\nb 1 0\n", "the count is 4"),
            ("a 0 NA NA\nb NA 0 1\nc NA 1 0\n", "'a' to most others are NA"),
        ):
            self.assertIn(message, self.refusal("cluster", "--matrix", self.write("m", text)))

    def test_a_few_na_are_estimated_and_say_so(self):
        values = [[abs(i - j) for j in range(6)] for i in range(6)]
        values[0][1] = values[1][0] = "NA"
        done = self.call("map", "--matrix", "-", input=grid(values))
        self.assertIn("for 1 pair at NA, the distance is an estimate", done.stderr)
        self.assertNotIn("NA", done.stdout)


class Methods(ProgramTest):
    def test_one_or_two_topologies_give_coordinates(self):
        for text in ("((a,b),(c,d));\n" * 3, "((a,b),(c,d));\n((a,c),(b,d));\n"):
            trees = self.write("t.nwk", text)
            for method in MAPS:
                found = json.loads(self.output("map", trees, "--method", method, "--json"))
                self.assertNotIn(None, found["coordinates"]["axis1"])
                self.call("explore", trees, "--map", method, "--redo")
            done = self.call("cluster", trees, "--method", "all", "-k", "best")
            self.assertNotIn("nan", done.stderr)

    def test_the_best_clustering_and_its_distance_from_another(self):
        places = [100 * (i // 8) + i for i in range(24)]
        matrix = self.write("m.tsv", grid([[abs(a - b) for b in places] for a in places]))
        self.write("own.csv", "tree,cluster\n" + "".join(f"p{i},{i % 2}\n" for i in range(24)))
        words = ("--method", "all", "-k", "best", "--against", "own.csv", "--json")
        found = json.loads(self.output("cluster", "--matrix", matrix, *words))
        self.assertEqual(found["labels"], [1] * 8 + [2] * 8 + [3] * 8)
        bits = found["agreement"]["variation_of_information"]
        self.assertEqual(bits[0], 0)
        self.assertAlmostEqual(bits[-1], 2.5849625)
        found = json.loads(self.output("map", "--matrix", matrix, "--json"))
        self.assertEqual(found["quality"]["variation_of_information"], [0])

    def test_clades_names_numbered_clusters_as_groups(self):
        trees = self.write("t.nwk", "((a,b),(c,d));\n" * 20 + "((a,c),(b,d));\n" * 20)
        self.call("cluster", trees, "-o", "c.tsv")
        done = self.call("clades", trees, "--meta", "c.tsv", "--by", "cluster")
        self.assertIn("100% of group 1 but 0% of group 2", done.stderr)

    def test_a_disconnected_graph_is_named_and_still_parted(self):
        places = [100 * (i // 12) + i for i in range(24)]
        matrix = self.write("m.tsv", grid([[abs(a - b) for b in places] for a in places]))
        done = self.call("map", "--matrix", matrix, "--method", "laplacian")
        self.assertIn("disconnected; its 2 parts", done.stderr)
        sides = [float(row[1]) > 0 for row in rows(done.stdout)[1:]]
        self.assertEqual(sides, [sides[0]] * 12 + [not sides[0]] * 12)

    def test_a_picture_that_invents_clusters_is_named(self):
        self.call("explore", *WASPS, "--map", "tsne")
        details = json.loads(self.read("treeatlas.json"))["details"]
        self.assertIn("that the distances do not support", " ".join(details))
        found = json.loads(self.read("treeatlas.json"))["map"]
        self.assertEqual((found["method"], len(found["stress"])), ("tsne", 3))


class Covariates(ProgramTest):
    def test_one_on_the_third_axis_is_named(self):
        draw = random.Random(1)
        points = [(9 * draw.random(), 6 * draw.random(), draw.random()) for _ in range(80)]
        values = [
            [sum((x - y) ** 2 for x, y in zip(a, b, strict=True)) ** 0.5 for b in points]
            for a in points
        ]
        table = "".join(f"p{i};{p[2]:.4f}\n".replace(".", ",") for i, p in enumerate(points))
        self.write("meta.csv", "name;depth\n" + table)
        words = ("--dimensions", 3, "--meta", "meta.csv")
        done = self.call("map", "--matrix", "-", *words, input=grid(values))
        self.assertRegex(done.stderr, r"Hidden beyond the second axis: depth .* 1.00 in 3")

    def test_logs_annotations_balance_and_gaps(self):
        self.write(
            "run.trees",
            "#NEXUS\nbegin trees;\ntree STATE_0 [&lnP=-5] = [&R] (((a,b),c),d);\n"
            "tree STATE_10 [&lnP=-3] = [&R] ((a,d),(b,c));\nend;\n",
        )
        self.write("run.log", "# BEAST\nstate\trate\n0\t0.5\n5\t9\n10\t0.25\n")
        self.write("ages.csv", "Taxon,FAD\nd,10\nc,6\nb,1\na,0\n")
        self.call("explore", "run.trees", "--log", "run.log", "--first-appearances", "ages.csv")
        self.assertEqual(
            rows(self.read("treeatlas.covariates.tsv")),
            [
                ["tree", "rate", "lnP", "generation", "cophenetic_index", "implied_gap"],
                ["STATE_0", "0.5", "-5", "0", "4", "10"],
                ["STATE_10", "0.25", "-3", "10", "2", "19"],
            ],
        )
        self.write("ages.csv", "taxon,age\nd,10\nc,6\nb,1\n")
        self.assertIn(
            "no row names 'a'", self.refusal("map", "run.trees", "--first-appearances", "ages.csv")
        )
        self.write("ages.csv", "taxon,age\nd,-10\nc,-6\nb,-1\na,0\n")
        self.assertIn(
            "line 2: 'd' has the age -10",
            self.refusal("map", "run.trees", "--first-appearances", "ages.csv"),
        )

    def test_a_log_goes_only_with_its_own_trees(self):
        trees = "Iteration\tPrior\ttree\n0\t1\t((a,b),(c,d));\n1\t2\t((a,c),(b,d));\n"
        for run in (1, 2):
            self.write(f"run{run}.trees", trees + "2\t3\t((a,d),(b,c));\n")
        self.write("run1.log", "Iteration\tPrior\tx\ty\n0\t1\t10\t1\n1\t2\t20\t2\n2\t3\t3")
        self.write("other.log", "Iteration\tx\n0\t10\n1\t25\n")
        self.assertIn("of another run", self.refusal("map", "run2.trees", "--log", "run1.log"))
        words = ("run1.trees", "--log", "run1.log")
        self.assertIn("line 3: 'x' is 25 here", self.refusal("map", *words, "--log", "other.log"))
        self.assertIn("run2.trees: no log goes", self.call("map", "run2.trees", *words).stderr)
        self.call("explore", *words)
        found = rows(self.read("treeatlas.covariates.tsv"))
        self.assertEqual(found[0][:4], ["tree", "Prior", "x", "y"])
        self.assertEqual([row[2] for row in found[1:]], ["10", "20", "NA"])

    def test_numbers_that_are_cut_or_unread_are_not_lost_in_silence(self):
        self.write("r.t", "gen.0 ((a,b),(c,d));\ngen.1 ((a,c),(b,d));\ngen.2 ((a,d),(b,c));\n")
        self.write("r.p", "Gen\tLnL\tTL\n0\t-1,234.5\t1.5\n1\t-2\t2.5\n2\t-3\t3.")
        self.write("m.tsv", "tree\tdose\ngen.0\t1 000\ngen.1\t2 000\ngen.2\t3 000\n")
        said = self.call("explore", "r.t", "--log", "r.p", "--meta", "m.tsv").stderr
        self.assertIn("line 4: the log stops at '3.'", said)
        self.assertIn("line 2: '-1,234.5' under 'LnL' is not a plain", said)
        self.assertIn("'dose' is not taken as numbers", said)
        found = rows(self.read("treeatlas.covariates.tsv"))
        self.assertEqual([row[found[0].index("TL")] for row in found[1:]], ["1.5", "2.5", "NA"])


if __name__ == "__main__":
    unittest.main()
