import json
import unittest

from program import WASPS, ProgramTest, rows

LENGTHS = [(8, 1, 1), (7, 2, 1), (9, 0, 1), (8, 2, 0), (2, 2, 6), (3, 1, 6), (1, 2, 7), (2, 3, 5)]
TREES = "case\ttree\n" + "".join(
    f"p{i}\t(normal:{s},diagnosis:{p},relapse:{r});\n" for i, (s, p, r) in enumerate(LENGTHS)
)
SHEET = [["case", "Dose mg"]] + [[f"p{i}", "0.5" if i < 4 else "2.5"] for i in range(8)]


def joined(table, separator):
    return "".join(separator.join(row) + "\n" for row in table)


class Compare(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("trees.tsv", TREES)

    def words(self, sheet):
        return ("compare", "trees.tsv", "--meta", self.write("m.csv", sheet), "--by", "dose_mg")

    def test_the_default_is_bhv_up_to_five_leaves(self):
        for more, metric in (("", "bhv"), (",f:1", "cid")):
            trees = self.write("t.nwk", f"((a:1,b:1):1,c:1,(d:1,e:1{more}):1);")
            self.assertEqual(json.loads(self.output("dist", trees, "--json"))["metric"], metric)

    def test_one_bad_length_is_an_error_and_changes_no_metric(self):
        for damage in ("diagnosis", "diagnosis:-0.1"):
            self.write("trees.tsv", TREES.replace("diagnosis:0", damage))
            told = self.call(*self.words(joined(SHEET, ",")), status=2).stderr
            self.assertIn("length", told)
            self.assertIn("'diagnosis'", told)

    def compare(self, sheet, *more):
        done = self.call(*self.words(sheet), "--redo", *more)
        return json.loads(self.read("treeatlas.json")), done.stderr

    def test_finds_the_difference_and_says_which_metric(self):
        result, messages = self.compare(joined(SHEET, ","), "--distributions")
        self.assertIn("using 'bhv'", messages)
        self.assertEqual([group["name"] for group in result["groups"]], ["0.5", "2.5"])
        self.assertAlmostEqual(result["centroid_distance"], (6**2 + 0.75**2 + 5.25**2) ** 0.5)
        self.assertAlmostEqual(result["groups"][0]["variance"], 1.375)
        self.assertAlmostEqual(result["p_value"], 2 / 70, delta=0.015)
        self.assertEqual(result["view"]["labels"], ["normal", "diagnosis", "relapse"])
        x, y = map(float, rows(self.read("treeatlas.trees.tsv"))[1][3:])
        self.assertAlmostEqual(abs(x - 0.5) + abs(y - 0.8 * 3**0.5 / 2), 0)
        self.assertEqual(len(rows(self.read("treeatlas.bootstrap.tsv"))), 1 + 3000)

    def test_ordinary_forms_of_a_sheet_give_the_same_result(self):
        def figures(sheet):
            result, messages = self.compare(sheet, "--replicates", 20)
            self.assertNotIn("warning", messages)
            return result["centroid_distance"], result["interval"], result["p_value"]

        expected = figures(joined(SHEET, ","))
        commas = [[cell.replace(".", ",") for cell in row] for row in SHEET]
        for sheet in (
            joined(SHEET, "\t"),
            joined(commas, ";"),
            joined(commas[:3] + SHEET[3:], "|"),
            joined([[f'"{cell}"' for cell in row] for row in commas], ","),
            joined(SHEET[:1] + SHEET[:0:-1], ","),
            joined([row[::-1] for row in SHEET], ", ").upper(),
            joined([[str(i) if i else "", *row] for i, row in enumerate(SHEET)], ","),
            joined(SHEET, "   ").replace("Dose mg", "dose_mg"),
            "\ufeffCohort, 2020\r\n,\r\n" + joined(SHEET, ",").replace("\n", "\r\n\r\n"),
            "sep=;\n" + joined(SHEET + SHEET[1:2], ";").replace("\n", ";;\n"),
        ):
            self.assertEqual(figures(sheet), expected, sheet)

    def test_unmatched_rows_and_trees_are_listed(self):
        result, messages = self.compare(joined([*SHEET[:-1], ["p77", "2.5"]], ","))
        self.assertIn("no tree is named by 1 row: 'p77' (line 9)", messages)
        self.assertIn("left out 1 tree with no value for dose_mg: p7", messages)
        self.assertEqual(result["left_out"], ["p7"])

    def test_bad_sheets_say_what_is_wrong(self):
        def refusal(table):
            return self.refusal(*self.words(joined(table, ",")))

        self.assertIn("line 10: 'p0' has another, different row", refusal([*SHEET, ["p0", "9"]]))
        self.assertIn("line 10: this row has 3 cells", refusal([*SHEET, ["p8", "0", "5"]]))
        self.assertIn("no row names a tree", refusal([SHEET[0], ["x", "1"], ["y", "2"]]))
        self.assertIn("the columns are case, tree", refusal([["case", "age"], *SHEET[1:]]))
        self.assertIn("gives 1 group", self.refusal("compare", "trees.tsv"))

    def test_a_group_of_one_tree_is_placed_and_one_of_one_unit_refused(self):
        result, _ = self.compare(joined([*SHEET[:-1], ["p7", "9"]], ","))
        self.assertEqual([lone["against"] for lone in result["lone_trees"]], ["0.5", "2.5"])
        words = (*self.words(joined(SHEET, ",")), "--unit", "dose_mg", "--redo")
        self.assertIn("'0.5', which has only one dose_mg", self.refusal(*words))

    def test_an_all_zero_tree_is_named(self):
        self.write(
            "trees.tsv",
            TREES.replace("normal:9", "normal:0").replace(":0,relapse:1", ":0,relapse:0"),
        )
        words = self.words(joined(SHEET, ","))
        self.assertIn("line 4: tree 3 (p2) has length 0", self.refusal(*words, "-m", "projective"))
        self.assertIn("no place on the triangle: p2", self.call(*words).stderr)

    def test_a_tip_map_gives_samples_their_roles(self):
        self.write("x.tsv", "id\ttree\nA\t(s1:1,s2:2,s3:3);\nB\t(s1:3,s2:2,z:1);\n")
        tips = "Patient,Sample,Role\nA,s1,normal\nA,s2,diagnosis\nA,s3,relapse\nB,s1,Relapse\n"
        words = ("dist", "x.tsv", "--format", "long", "--tip-map")
        self.assertIn("tip 'z', which has no role", self.refusal(*words, self.write("t.csv", tips)))
        self.assertIn("two tips", self.refusal(*words, self.write("t.csv", tips + "B,z,relapse")))
        done = self.output(*words, self.write("t.csv", tips + "B,z,normal"))
        self.assertEqual(rows(done)[1], ["A", "B", "0"])

    def test_files_are_groups_and_threads_change_nothing(self):
        def result(threads):
            self.call("compare", *WASPS, "--thin", 4, "--replicates", 50, "--redo", "-T", threads)
            return json.loads(self.read("treeatlas.json").replace(f"-T {threads}", ""))

        one = result(1)
        self.assertEqual(one, result(2))
        self.assertEqual([group["name"] for group in one["groups"]], [path.name for path in WASPS])
        self.assertGreater(one["p_value"], 0.05)

    def test_classify_validates_and_predicts(self):
        sheet = [[*row, "twins" if i in (1, 2) else row[0]] for i, row in enumerate(SHEET)]
        sheet[0][2] = "family"
        words = ("classify", *self.words(joined(sheet, ","))[1:], "-k", 1)
        self.assertEqual(rows(self.output(*words))[1:], [["0.5", "4", "0"], ["2.5", "0", "4"]])
        self.assertEqual(json.loads(self.output(*words, "--unit", "family", "--json"))["folds"], 7)
        self.write("new.nwk", "(normal:1,diagnosis:1,relapse:9);")
        predicted = self.output(*words, "--predict", "new.nwk", "--html", "c.html")
        self.assertEqual(rows(predicted)[1][:3], ["new.nwk", "2.5", "1"])
        self.assertIn('"kind": "triangle"', self.read("c.html"))


class Steps(ProgramTest):
    def test_summarize_cluster_and_map(self):
        trees = self.write("trees.tsv", TREES)
        mean = json.loads(self.output("summarize", trees, "--method", "mean", "--json"))
        self.assertEqual(mean["newick"], "(normal:5,diagnosis:1.625,relapse:3.375);")
        for method in ("kmeans", "kmedoids", "minimax"):
            found = json.loads(self.output("cluster", trees, "--method", method, "--json"))
            self.assertEqual((found["k"], found["labels"]), (2, [1] * 4 + [2] * 4))
        self.assertIn("only 8 distinct trees", self.refusal("cluster", trees, "-k", 9))
        mapped = rows(self.output("map", trees, "--method", "landmarks", "--landmarks", "2"))
        self.assertEqual([float(row[1]) for row in mapped[1:3]], [2**0.5, 0])
        found = json.loads(self.output("map", trees, "--method", "bourgain", "--json"))
        self.assertEqual(found["dimensions"], 9)
        self.assertLessEqual(found["most_ratio"], 1 + 1e-12)

    def test_an_upper_bound_says_so_and_has_a_bracket(self):
        words = ("dist", WASPS[0], "--trees", "500,900", "-m", "projective")
        done = self.call(*words, "--format", "long")
        self.assertIn("upper bound", done.stderr)
        self.assertIn("upper bound", json.loads(self.output(*words, "--json"))["approximation"])
        _, _, lower, upper = rows(self.output(*words, "--bounds"))[1]
        self.assertLess(float(lower), float(upper))
        self.assertEqual(upper, rows(done.stdout)[1][2])

    def test_geodesic_and_mallows_write_trees(self):
        ends = self.write("x.nwk", "((a:1,b:1):3,c:1,d:1);((a:1,c:1):1,b:1,d:1);")
        path = self.output("dist", ends, "--geodesic", 4).split()
        self.assertEqual(path[2:4], ["(c:1,d:1,(a:1,b:1):1);", "(a:1,b:1,c:1,d:1);"])
        words = ("simulate", "mallows", "--centre", self.write("c.nwk", path[0]), "-n", 120)
        self.assertEqual(len(self.output(*words).split()), 120)
        self.assertEqual(self.output(*words, "-T", 1), self.output(*words, "-T", 2))


if __name__ == "__main__":
    unittest.main()
