"""What a summary tree says of its nodes: traits, heights, dates and sampled ancestors."""

import json
import re
import unittest

from program import DATA, ProgramTest, rows

ALL = ("--burnin", "0%")


def trace(*trees):
    lines = "".join(f"tree STATE_{i} = [&R] {tree};\n" for i, tree in enumerate(trees))
    return f"#NEXUS\nbegin trees;\n{lines}end;\n"


class SummaryTest(ProgramTest):
    def nexus(self, *words):
        return self.output("summarize", *words, *ALL, "--format", "nexus")

    def json(self, *words):
        return json.loads(self.output("summarize", *words, *ALL, "--json"))

    def nodes(self, *words):
        header, *body = rows(self.output("summarize", *words, *ALL, "--nodes"))
        return {row[0]: dict(zip(header, row, strict=True)) for row in body}

    def assert_near(self, row, **expected):
        for column, value in expected.items():
            self.assertAlmostEqual(float(row[column]), value, 3, column)


class Traits(SummaryTest):
    def test_a_trait_has_the_names_that_viewers_expect(self):
        found = self.nexus(DATA / "discrete_trait.trees")
        self.assertIn('land="North",land.prob=0.6666666666666666,', found)
        self.assertIn('land.set={"North","South"}', found)
        self.assertIn("land.set.prob={0.6666666666666666,0.3333333333333333}", found)
        self.assertEqual(self.nodes(DATA / "discrete_trait.trees")["Ash,Birch"]["land"], "North")

    def test_ties_weights_and_numbered_states(self):
        tree = "((A:1,B:1)[&at={},type={}]:1,C:2)"
        tied = self.write("t.nex", trace(tree.format("West", 1), tree.format("East", 3)))
        self.assertRegex(self.nexus(tied), r'type=2,.*at="East\+West",at.prob=1,')
        self.assertIn('type.set={"1","3"}', self.nexus(tied, "--discrete", "type"))
        self.assertIn("kind", self.json(tied, "--discrete", "kind")["caveats"][0])
        weighted = f"[&W 3] {tree.format('West', 1)};[&W 1] {tree.format('East', 1)};"
        self.assertIn('at="West",at.prob=0.75', self.nexus(self.write("w.nwk", weighted)))

    def test_what_is_left_out_is_named(self):
        tree = "((A:1[&B Igr 0.5],B:1)[&history={{0.5,x,y}},seen,rate=NaN,index=4]:1,C:2)"
        trees = self.write("t.nex", trace(tree, tree))
        left_out = ["history", "index", "rate", "seen"]
        self.assertEqual(self.json(trees)["annotations_left_out"], left_out)
        self.assertIn("history, index", self.call("summarize", trees).stderr)
        self.assertIn("Igr_median=0.5", self.nexus(trees))
        partial = self.write("p.nwk", "((A[&r=1],B),C,(D,E));((A,B),C,D);")
        self.assertEqual(self.json(partial)["annotations_left_out"], ["r"])


class Heights(SummaryTest):
    def test_a_node_has_the_interval_of_the_height_that_is_drawn(self):
        words = (DATA / "height_outside_interval.trees", "--method", "mcc")
        self.assert_near(
            self.nodes(*words)["Ash,Birch"], height=4.66, height_lower=1, height_upper=10
        )
        intervals = re.findall(r"height_95%_HPD=\{1,([\d.]+)\}", self.nexus(*words))
        self.assertEqual([round(float(end), 9) for end in intervals[:2]], [10, 1.2])
        median = self.nodes(*words, "--heights", "median")["Ash,Birch"]
        self.assert_near(median, height=1.1, height_lower=1, height_upper=1.2)

    def test_a_tip_of_known_age_fixes_trees_with_no_living_tip(self):
        trees = DATA / "all_fossils.trees"
        nodes = self.nodes(trees, "--tip-age", "Dogwood=70")
        self.assert_near(
            nodes["Ash,Birch,Cedar,Dogwood"], height=80, height_lower=80, height_upper=80
        )
        self.assert_near(nodes["Ash"], height=66, height_lower=64, height_upper=68)
        self.assertIn("root_height=80,", self.nexus(trees, "--tip-age", "Dogwood=70"))
        self.assertEqual(self.json(trees, "--tip-age", "Dogwood=70")["caveats"], [])
        self.assertIn("--tip-age", self.json(trees)["caveats"][0])
        self.assertIn("below 0", self.json(trees, "--tip-age", "Dogwood=1")["caveats"][0])
        for value, cause in (("Dogwood", "as in Ash=70"), ("Dogwod=70", "did you mean")):
            self.assertIn(cause, self.refusal("summarize", trees, "--tip-age", value))

    def test_a_likely_sampled_ancestor_is_drawn_as_one(self):
        ancestor, beside = "(((A:1,B:1):1,F:0):3,C:5)", "(((A:1,B:1):3,F:2):1,C:5)"
        often = self.write("o.nex", trace(ancestor, ancestor, beside))
        nodes = self.nodes(often)
        self.assert_near(nodes["F"], sampled_ancestor=2 / 3, length=0)
        self.assert_near(nodes["A,B,F"], height=2, height_lower=2, height_upper=2)
        self.assert_near(nodes["A"], sampled_ancestor=0)
        self.assertIn("sampled_ancestor=0.666", self.nexus(often))
        seldom = self.nodes(self.write("s.nex", trace(ancestor, beside, beside)))
        self.assert_near(seldom["F"], sampled_ancestor=1 / 3, length=4 / 3)
        twins = self.write("t.nex", trace(*["((A:0,B:0):1,C:1)"] * 2))
        self.assertNotIn("sampled_ancestor", self.nexus(twins))

    def test_the_table_has_each_runs_ages(self):
        tree = "((A:{0},B:{0}):{1},C:9)"
        for name, ages in (("a", (1, 2, 6)), ("b", (5, 7))):
            self.write(name, trace(*(tree.format(age, 9 - age) for age in ages)))
        expected = {"height": 4.2, "height:a": 3, "height_upper:a": 6, "height_lower:b": 5}
        self.assert_near(self.nodes("a", "b")["A,B"], **expected)
        self.assertEqual(self.json("a", "b", "--nodes")["nodes"]["height:b"][:2], [9, 6])


class Dates(SummaryTest):
    def dated(self, names, unit=1):
        """The first tip is the youngest. The others are one and two years older, and the root 4."""
        a, b, c = names
        tree = f"(({a}:{2 * unit},{b}:{unit}):{2 * unit},{c}:{2 * unit})"
        return self.write("t.nex", trace(tree, tree))

    def root_date(self, *words):
        return float(next(iter(self.nodes(*words).values()))["date"])

    def test_dates_come_from_names_a_table_or_the_last_date(self):
        trees = self.dated(["a_2010-07-02", "b_2009-07-02", "c_2008-07-02"])
        self.write("d.csv", "Samples\n\nStrain;Date\nB_2009-07-02;2 Jul 2009\nc_2008-07-02;NA\n")
        for words in (("--dates", "names"), ("--dates", "d.csv"), ("--last-date", "2010-07-02")):
            self.assertAlmostEqual(self.root_date(trees, *words), 2006.5, 2)
        self.assertEqual(self.root_date(trees, "--last-date", "2010"), 2006)
        self.assertEqual(
            self.root_date(self.dated(["a_2010", "b_2009", "c"]), "--dates", "names"), 2006
        )
        interval = re.findall(r"date_95%_HPD=\{([^}]*)\}", self.nexus(trees, "--last-date", 2010))
        self.assertEqual(interval[-1], "2006,2006")

    def test_lengths_may_be_days(self):
        trees = self.dated(["a_2010-07-02", "b_2009-07-02", "c_2008-07-02"], unit=365)
        self.assertAlmostEqual(self.root_date(trees, "--dates", "names"), 2006.5, 2)

    def test_dates_that_do_not_fit_are_named(self):
        trees = self.dated(["a_2001.5", "b_2009.5", "c_2008.5"])
        self.assertIn("a_2001.5", self.call("summarize", trees, "--dates", "names").stderr)
        self.assertEqual(self.root_date(trees, "--dates", "names"), 2006.5)
        wrong = self.dated(["a_2001.5", "b_2005.5", "c_2008.5"])
        self.assertIn("do not allow", self.refusal("summarize", wrong, "--dates", "names"))

    def test_dates_are_refused_where_they_mean_nothing(self):
        dated = self.dated(["a", "b", "c"])
        undated = self.write("u.nwk", "(a:1,b:2,c:3);")
        for words, cause in (
            ((dated, "--dates", "names"), "no readable date"),
            ((dated, "--last-date", "soon"), "cannot be read"),
            ((dated, "--last-date", 2010, "--tip-age", "a=1"), "only one of"),
            ((dated, "--last-date", 2010, "--method", "medoid"), "choose one of those"),
            ((undated, "--last-date", 2010), "no ages"),
        ):
            self.assertIn(cause, self.refusal("summarize", *words))


if __name__ == "__main__":
    unittest.main()
