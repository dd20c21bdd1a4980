"""The drawing of a summary tree."""

import unittest
from xml.etree import ElementTree

from program import WASPS, ProgramTest, random_trees

SVG = "{http://www.w3.org/2000/svg}"
BLUE, ORANGE = "#0072b2", "#e69f00"
DATED = "#NEXUS\nbegin trees;\n{}end;\n".format(
    "".join(
        f'tree STATE_{i} = [&R] ((Ash_2010[&land="North",rate=1]:{age},'
        f'Birch_2009[&land="North",rate=2]:{age - 1})[&land="{land}",rate=3]:{10 - age},'
        f'(Cedar_2010[&land="South",rate=4]:2,Elm_2008[&land="North",rate=5]:0)'
        f'[&land="South",rate=6]:8)[&land="North"];\n'
        for i, (age, land) in enumerate([(3, "North"), (4, "North"), (8, "South")])
    )
)


class Figure(ProgramTest):
    def setUp(self):
        super().setUp()
        self.dated = [self.write("dated.trees", DATED), "--burnin", "0%"]

    def draw(self, *words):
        done = self.call("summarize", *words, "--figure", "f.svg")
        self.svg = ElementTree.fromstring(self.read("f.svg"))
        return done

    def shapes(self, layer, tag="*"):
        return self.svg.findall(f"{SVG}g[@id='{layer}']/{SVG}{tag}")

    def texts(self, layer):
        return [shape.text for shape in self.shapes(layer, "text")]

    def hinted(self, layer, start):
        (shape,) = [
            each for each in self.shapes(layer) if each.findtext(f"{SVG}title").startswith(start)
        ]
        return shape

    def test_an_editor_finds_plain_text_in_named_groups(self):
        done = self.draw(*WASPS, "--thin", 20)
        self.assertEqual(done.stdout, self.output("summarize", *WASPS, "--thin", 20))
        self.assertEqual(len(self.texts("tip-labels")), 32)
        self.assertIn("Numbers: Posterior probability", self.texts("legend"))
        self.assertEqual(len(self.shapes("scale-bar")), 2)
        tags = {shape.tag.removeprefix(SVG) for shape in self.svg.iter()}
        self.assertEqual(tags, {"svg", "title", "desc", "rect", "g", "path", "text"})
        used = {name for shape in self.svg.iter() for name in shape.attrib}
        self.assertFalse(used & {"style", "class", "transform", "clip-path"})

    def test_a_bar_spans_its_interval_on_the_axis_of_ages_or_dates(self):
        for words, ends in [
            ([], ["8", "4"]),
            (["--tip-age", "Ash_2010=70"], ["78", "74"]),
            (["--last-date", "2010.0"], ["2002", "2006"]),
        ]:
            self.draw(*self.dated, *words)
            ticks = {tick.text: float(tick.get("x")) for tick in self.shapes("time-axis", "text")}
            (bar,) = self.shapes("intervals")
            left, right = (float(corner.split()[0]) for corner in bar.get("d")[1:].split("L")[:2])
            oldest, four = (ticks[end] for end in ends)
            self.assertAlmostEqual(left, oldest, delta=0.02)
            self.assertAlmostEqual(right, oldest + (four - oldest) * 5 / 4, delta=0.02)
        self.assertEqual(len(self.shapes("sampled-ancestors")), 1)

    def test_bars_may_be_only_for_the_clades_of_most_trees(self):
        shapes = ["((a:{0},b:{0}):{1},c:9)", "((a:{0},c:{0}):{1},b:9)", "((c:{0},b:{0}):{1},a:9)"]
        trees = [
            f"({shape.format(i + 1, 8 - i)}:{i + 1},d:{i + 10});" for i, shape in enumerate(shapes)
        ]
        words = [self.write("t.nwk", "".join(trees)), "--method", "mcc", "--heights", "ca"]
        for choice, bars in [("all", 2), ("majority", 1), ("none", 0)]:
            self.draw(*words, "--intervals", choice)
            self.assertEqual(len(self.shapes("intervals")), bars)

    def test_the_one_trait_colours_the_branches_and_doubt_gets_a_pie(self):
        self.draw(*self.dated, "--pies", "LAND")
        self.assertEqual(self.texts("legend")[:3], ["land", "North", "South"])
        self.assertEqual(self.hinted("branches", "Ash").get("stroke"), BLUE)
        self.assertEqual(self.hinted("branches", "Cedar").get("stroke"), ORANGE)
        self.assertEqual([each.get("fill") for each in self.shapes("pies")], [BLUE, ORANGE])
        self.draw(*self.dated, "--colour-branches", "none")
        self.assertEqual(len({each.get("stroke") for each in self.shapes("branches")}), 1)

    def test_a_rate_is_shaded(self):
        self.draw(*self.dated, "--colour-branches", "rate")
        self.assertEqual(self.texts("legend")[:3], ["rate", "1", "6"])
        self.assertEqual(self.hinted("branches", "Ash").get("stroke"), "#440154")
        refusal = self.refusal(
            "summarize", *self.dated, "--colour-branches", "speed", "--figure", "g.svg"
        )
        self.assertRegex(refusal, "no annotation 'speed'.*rate")

    def test_tips_take_the_colours_of_a_column_however_it_was_saved(self):
        tips = ["--meta", "m.csv", "--colour-tips", "site", "--colour-branches", "none"]
        self.write("m.csv", "taxon,site\nAsh_2010,bog\nBirch_2009,bog\nCedar_2010,hill\n")
        self.assertIn("no row for 1 taxon: Elm_2008", self.draw(*self.dated, *tips).stderr)
        fills = [each.get("fill") for each in self.shapes("tip-marks")]
        self.assertEqual(fills, [BLUE, BLUE, ORANGE])
        clean = self.read("f.svg")
        rows = "Sites\n\nSite;Name\nhill;cedar 2010\nbog;ASH_2010\n;\nBog;Birch 2009\nNA;Elm_2008\n"
        self.write("m.csv", rows)
        self.draw(*self.dated, *tips)
        self.assertEqual(self.read("f.svg"), clean)
        for rows, cause in [
            ("taxon,place\nAsh_2010,bog\n", "no column is headed 'site'"),
            ("taxon,site\nOak,bog\n", "no row names a taxon"),
            ("taxon,site\nAsh_2010,NA\n", "no taxon has a value"),
            ("taxon,site\nAsh_2010,bog\nAsh_2010,hill\n", "another site on line 2"),
        ]:
            self.write("m.csv", rows)
            self.assertIn(cause, self.refusal("summarize", *self.dated, *tips, "--html", "p.html"))

    def test_a_large_tree_is_named_whole_or_folded_or_squeezed(self):
        trees = self.write("t.nwk", random_trees(1, 300))
        self.assertIn("--fold", self.draw(trees).stderr)
        self.assertEqual((len(self.texts("tip-labels")), self.texts("supports")), (300, []))
        self.assertEqual(len(self.shapes("support-dots")), 298)
        self.assertIn("0.95 or more", self.texts("legend"))
        self.draw(trees, "--fold", 30)
        names = self.texts("tip-labels")
        more = [int(name.split()[-2]) for name in names if name.endswith(" more")]
        self.assertEqual((len(names), len(names) + sum(more)), (30, 300))
        self.draw(trees, "--names", "none")
        self.assertLess(float(self.svg.get("height")), 900)

    def test_species_are_in_italics(self):
        self.draw(*self.dated, "--names", "species", "--cladogram")
        self.assertIn("Ash 2010", self.texts("tip-labels"))
        self.assertEqual(self.shapes("tip-labels")[0].get("font-style"), "italic")
        self.assertEqual(self.shapes("time-axis"), [])

    def test_every_method_and_the_smallest_trees_are_drawn(self):
        for method in ("mcc", "hipstr", "medoid", "mean"):
            self.draw(*self.dated, "--method", method)
            self.assertEqual(len(self.texts("tip-labels")), 4, method)
        for newick in ("(a,b);", "(a:0,b:0,c:0);", "((a,b),(c,d),e); ((a,b),(c,d));"):
            self.draw(self.write("t.nwk", newick))
            self.assertNotIn("nan", self.read("f.svg"))

    def test_options_of_the_drawing_need_one(self):
        self.assertIn("--figure", self.refusal("summarize", *self.dated, "--fold", 9))


if __name__ == "__main__":
    unittest.main()
