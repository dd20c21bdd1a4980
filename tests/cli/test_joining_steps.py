"""What one command writes, the next one reads; and the figures on the way."""

import itertools
import json
import math
import re
import unittest
from xml.etree import ElementTree

from program import ROOT, ProgramTest, rows

DRIFT = ROOT / "examples" / "drift.fasta.gz"
SEASONS = ROOT / "examples" / "seasons.fasta"
PAIR = "(((a:1,b:1):1,c:1):2,d:1,(e:1,f:1):3);\n(((b:1,c:1):4,d:1):2,e:1,(a:1,f:1):1);\n"
QUARTETS = "((a:1,b:2):3,c:1,d:1);\n((a:2,c:1):1,b:2,d:4);\n"


class JoiningSteps(ProgramTest):
    def drawn(self, *words):
        self.call(*words, "--figures", "figures")
        paths = sorted((self.folder / "figures").iterdir())
        for path in paths:
            self.assertNotRegex(path.read_text(encoding="utf-8"), r"\b(nan|inf)\b")
            ElementTree.parse(path)
            path.unlink()
        return [path.stem for path in paths]

    def test_windows_of_seasons_are_groups(self):
        self.call("subtrees", "cut", "--alignment", SEASONS, "-o", "clouds.tsv")
        self.call("compare", "clouds.tsv", "--by", "window", "--replicates", 20)
        self.assertEqual(
            [row[:2] for row in rows(self.read("treeatlas.groups.tsv"))[1:]],
            [[f"{year}-{year + 2}", "27"] for year in range(2015, 2019)],
        )

    def test_a_table_keeps_its_columns_and_gains_the_windows(self):
        self.write(
            "trees.csv", 'id,newick,stage\np1,"((a,b),c,(d,e));",early\np2,"(a,(b,c),(d,e));",\n'
        )
        table = rows(self.output("subtrees", "trees.csv", "-k", 4, "--windows", "--table"))
        self.assertEqual(table[0], ["name", "id", "stage", "source", "window", "leaves", "tree"])
        self.assertEqual(table[2][:-1], ["p1.2", "p1", "early", "p1", "b to e", "b, c, d, e"])
        self.assertEqual(table[3][2], "NA")
        trees = self.output("subtrees", "trees.csv", "-k", 4, "--windows")
        self.assertEqual([row[-1] for row in table[1:]], trees.split())

    def test_rooted_subtrees_can_be_compared_as_rooted(self):
        self.write("t.nwk", "(((a:1,b:1,c:1):1,d:2):1,e:4);\n(((a:1,b:1):1,c:2):1,(d:1,e:1):1);\n")
        for name in ("cut.nwk", "cut.tsv"):
            self.call("subtrees", "t.nwk", "--leaves", "a,b,c", "--rooted", "-o", name)
            self.assertEqual(rows(self.output("dist", name, "--rooted", "-m", "rf"))[1][2], "1")
        self.write("pair.nwk", PAIR)
        self.assertIn("--outgroup", self.refusal("subtrees", "pair.nwk", "-k", 3, "--rooted"))

    def test_seasons_draw_their_variances_and_their_trees(self):
        words = ("subtrees", "seasons", DRIFT, "-n", 20)
        outcomes = ("--outcomes", ROOT / "examples" / "drift.outcomes.csv")
        self.assertEqual(self.drawn(*words, *outcomes), ["outcome", "triangle", "variance"])
        self.assertEqual(self.drawn(*words, "-k", 4), ["spokes", "tetrahedron", "variance"])
        self.assertEqual(self.drawn(*words, "-k", 5), ["petersen", "variance"])
        self.assertEqual(self.drawn(*words, "-k", 6), ["variance"])

    def test_explore_and_compare_draw_five_leaves_on_the_petersen_graph(self):
        self.call("subtrees", "--alignment", SEASONS, "-k", 5, "-n", 15, "-o", "five.tsv")
        self.assertIn("petersen", self.drawn("explore", "five.tsv"))
        words = ("--by", "window", "--replicates", 20, "--redo")
        self.assertIn("petersen", self.drawn("compare", "five.tsv", *words))

    def test_the_distribution_is_of_the_subtrees_distances(self):
        self.write("pair.nwk", PAIR)
        distances = []
        for leaves in itertools.combinations("abcdef", 4):
            cut = self.output("subtrees", "pair.nwk", "--leaves", ",".join(leaves))
            distances.append(float(rows(self.output("dist", "-", "-m", "bhv", input=cut))[1][2]))
        words = ("subtrees", "match", "pair.nwk", "-k", 4)
        done = self.call(*words, "--distributions")
        bins = [list(map(float, row[1:])) for row in rows(done.stdout)[1:]]
        self.assertAlmostEqual(bins[-1][1], 9.433981132)
        for i, (_, high, _) in enumerate(bins[:-1]):
            below = sum(distance < high for distance in distances)
            self.assertAlmostEqual(sum(row[2] for row in bins[: i + 1]), below / 15)
        self.assertIn(f"a median of {sorted(distances)[7]:.3g} apart", done.stderr)
        self.assertEqual(self.drawn(*words), ["distributions"])

    def test_the_net_is_written_with_its_distortion(self):
        self.write("q.nwk", QUARTETS)
        words = ("dist", "q.nwk", "--epsilon-net", 60)
        found = json.loads(self.output(*words, "--write-net", "--json"))
        net = found["net"]
        self.assertEqual(net["origin"], ["given"] * 2 + ["random"] * 60)
        for tree in net["tree"]:
            self.assertAlmostEqual(sum(map(float, re.findall(r":([^,)]+)", tree))), 1)
        self.assertAlmostEqual(found["paths"]["least_ratio"], 1, places=5)
        path = float(rows(self.output(*words))[1][-1])
        self.assertLessEqual(path / 0.589491306, found["paths"]["most_ratio"])
        ends = [[net[key][i] for key in net if key.startswith("axis")] for i in range(2)]
        least, most = (found["embedding"][key] for key in ("least_ratio", "most_ratio"))
        self.assertTrue(least <= math.dist(*ends) / path <= most <= 1)
        self.assertAlmostEqual(found["embedding"]["distortion"], most / least)
        self.call(*words, "--write-net", "-o", "net.tsv")
        self.assertEqual(len(self.output("extract", "net.tsv").split()), 62)
        self.assertIn("falls apart", self.refusal(*words, "--write-net", "--kappa", 0.01))

    def gaps(self, table):
        self.write("t.nwk", "(((a_x,b),c),d);\n((a_x,d),(b,c));\n")
        self.write("ages.csv", table)
        self.call("explore", "t.nwk", "--first-appearances", "ages.csv", "--redo")
        return [row[-1] for row in rows(self.read("treeatlas.covariates.tsv"))[1:]]

    def test_occurrences_give_first_appearances(self):
        expected = self.gaps("taxon,FAD\nd,10\nc,6\nb,1\na_x,0\n")
        self.assertEqual(expected, ["10", "19"])
        occurrences = (
            "occurrence_no,identified_name,accepted_name,max_ma,min_ma\n1,d cf.,d,12,2\n2,d,d,9,8\n"
            "3,c,c,7,5\n4,c,c,3,1\n5,b?,b,2,0\n6,a x,A x,0,0\n7,z,z,99,98\n"
        )
        self.assertEqual(self.gaps(occurrences), expected)
        self.assertEqual(
            self.gaps("taxon,max_ma,min_ma\nd,10,2\nc,6,0\nb,1,0\na_x,0,0\n"), expected
        )
        self.assertEqual(self.gaps("taxon,age\nd,4\nd,10\nc,6\nb,1\na_x,0\n"), expected)
        self.write("ages.csv", occurrences.replace("7,5", "5,7"))
        self.assertIn(
            "line 4: 'c' has a least age above",
            self.refusal("map", "t.nwk", "--first-appearances", "ages.csv"),
        )


if __name__ == "__main__":
    unittest.main()
