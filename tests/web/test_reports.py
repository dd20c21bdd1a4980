import csv
import io
import itertools
import json
import re
import shutil
import unittest
from pathlib import Path
from xml.etree import ElementTree

from playwright.sync_api import sync_playwright
from program import ROOT, WASPS, ProgramTest, random_trees, rows

AWKWARD = ["</script>", "<b>bold</b>", 'say "hi"', "O'Neill", "猫 Кошка", "a &amp; b"]
OUTBREAK = ROOT / "examples" / "outbreak.trees.gz"
TUMOURS = "name\tarm\ttree\n" + "".join(
    f"p{i}\t{'xy'[i % 2]}\t(normal:{i + 1},primary:3,relapse:{1 + 9 * (i % 2)});\n"
    for i in range(8)
)


def two_groups(labels):
    """Trees in two tight clusters, with the labels at their base."""
    base = ",".join("'" + label.replace("'", "''") + "'" for label in labels)
    small = random_trees(12, 5).split()
    shapes = [
        "((((a,b),(c,d)),((e,f),(g,h))),(i,(j,(k,l))))",
        "((((a,l),(c,j)),((e,k),(g,i))),(h,(d,(f,b))))",
    ]
    return [f"({base},({shape},{tree[:-1]}));" for shape in shapes for tree in small]


def moving_taxon(mover):
    """One population, in which the mover goes with (a,b) in 60% of trees, and else with (e,f)."""
    shapes = [
        "((((a,b),M),(c,d)),((e,f),(g,h)),(i,j));",
        "(((a,b),(c,d)),(((e,f),M),(g,h)),(i,j));",
    ]
    trees = [shapes[i % 5 >= 3].replace("M", f"'{mover}'") for i in range(40)]
    return [
        tree.replace("(i,j)", "((i,j),k)" if i // 5 % 4 else "(i,(j,k))")
        for i, tree in enumerate(trees)
    ]


class Reports(ProgramTest):
    @classmethod
    def setUpClass(cls):
        driver = sync_playwright().start()
        cls.addClassCleanup(driver.stop)
        cls.browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        cls.addClassCleanup(cls.browser.close)

    def open(self, *words, ready="body[data-ready]", width=1280):
        """Runs a command and opens its page, which must raise no error and fetch nothing."""
        self.call(*words)
        page = self.page = self.browser.new_page(viewport={"width": width, "height": 1200})
        address = (self.folder / "treeatlas.html").as_uri()
        faults = []
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on(
            "request",
            lambda asked: (
                asked.url == address or asked.url.startswith("blob:") or faults.append(asked.url)
            ),
        )
        self.addCleanup(page.close)
        self.addCleanup(lambda: self.assertEqual(faults, []))
        page.set_default_timeout(20000)
        page.goto(address)
        page.wait_for_selector(ready)
        return page

    def saved(self, button):
        # Chromium drops downloads beyond ten a second.
        self.page.wait_for_timeout(150)
        with self.page.expect_download() as download:
            button.click()
        return Path(download.value.path()).read_text(encoding="utf-8")

    def button(self, figure, name):
        return self.page.locator(f"#{figure} + .downloads, #{figure} > .downloads").get_by_text(
            name
        )

    def lasso(self, right_edge):
        """Drags round the part of the map that is left of this share of its width."""
        self.page.locator("#map").scroll_into_view_if_needed()
        box = self.page.locator("#map .nsewdrag").bounding_box()
        corners = [(0.02, 0.03), (right_edge, 0.03), (right_edge, 0.97), (0.02, 0.97), (0.02, 0.05)]
        for i, (x, y) in enumerate(corners):
            self.page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=4)
            if i == 0:
                self.page.mouse.down()
        self.page.mouse.up()
        self.page.wait_for_selector("#tree-status:has-text('selection')")

    def expect_the_programs_consensus(self, *words):
        self.write("picked.nwk", self.saved(self.page.locator("#download-trees")))
        shown = self.saved(self.button("tree", "Newick"))
        own = self.output("summarize", "picked.nwk", "--pooled", *words)
        self.write("both.nwk", shown + own)
        self.assertEqual(rows(self.output("dist", "both.nwk", "-m", "rf"))[1][2], "0")
        supports = [
            sorted(round(float(x), 3) for x in re.findall(r"\)([\d.]+)", text))
            for text in (shown, own)
        ]
        self.assertEqual(supports[0], supports[1][: len(supports[0])])
        return len(self.read("picked.nwk").splitlines())

    def expect_every_figure_saves(self):
        for frame in self.page.locator("div.plot").all():
            name = frame.get_attribute("id")
            self.assertIn("svg", ElementTree.fromstring(self.saved(self.button(name, "SVG"))).tag)
            self.assertGreater(len(rows(self.saved(self.button(name, "TSV")))), 2)

    def test_explore_lasso_switch_and_download(self):
        page = self.open("explore", *WASPS, "--map", "sammon", "--figures", "out")
        self.assertIn("Next:", page.inner_text(".verdict"))
        self.assertEqual(self.expect_the_programs_consensus(), 1502)
        self.lasso(0.45)
        self.assertTrue(10 < self.expect_the_programs_consensus() < 1502)
        quality = json.loads(self.read("treeatlas.json"))["map"]["trustworthiness"]
        self.assertIn(f"{quality[1]:.3f}", page.inner_text("#view-quality"))
        page.select_option("#view-choice", label="3-D")
        self.assertIn(f"{quality[2]:.3f}", page.inner_text("#view-quality"))
        page.select_option("#map-choice", label="pcoa of cid")
        page.select_option("#y-axis", index=4)
        self.assertIn("trustworthiness about", page.inner_text("#view-quality"))
        page.check("#hulls")
        page.select_option("#colour-choice", label="generation")
        page.wait_for_selector("#map .colorbar")
        self.expect_every_figure_saves()
        page.select_option("#view-choice", label="Grid of axes")
        page.wait_for_selector("#map .x15y15")
        page.select_option("#view-choice", label="Two axes")
        page.wait_for_selector("#map .x15y15", state="detached")
        self.assertGreater(page.locator("#map .nsewdrag").bounding_box()["height"], 350)
        self.assertRegex(page.inner_text("#methods"), r"treeatlas \d.*--map sammon.*seed 1.*Sammon")
        for name in ("map", "quality", "shepard", "clusterings"):
            self.assertIn("<circle", self.read(f"out/{name}.svg"))
            ElementTree.parse(self.folder / "out" / f"{name}.svg")

    def test_labels_appear_as_typed_and_clades_light_their_trees(self):
        table = io.StringIO()
        csv.writer(table, delimiter="\t").writerows(
            (f"{AWKWARD[i % 6]}{i}", AWKWARD[i // 12], tree)
            for i, tree in enumerate(two_groups(AWKWARD))
        )
        page = self.open(
            "explore",
            self.write("t.tsv", "name\tkind\ttree\n" + table.getvalue()),
            "--figures",
            "out",
        )
        self.assertLessEqual(set(AWKWARD), set(page.locator("#tree .leaf").all_text_contents()))
        page.select_option("#colour-choice", label="kind")
        page.wait_for_selector("#map .legendtext:has-text('bold')")
        self.assertEqual(page.locator("#map .legendtext").all_text_contents(), AWKWARD[:2])
        self.assertIn("</script>0", [row[2] for row in rows(self.saved(self.button("map", "TSV")))])
        ElementTree.fromstring(self.saved(self.button("tree", "SVG")))
        self.assertGreater(page.locator("#left-tree .differs").count(), 5)

        box = page.locator("#map .scatterlayer .point").first.bounding_box()
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.wait_for_selector("#tree-status:text-matches('^Tree ')")
        page.select_option("#group-choice", index=1)
        page.locator("#tree .clade").last.click()
        self.assertRegex(page.inner_text("#tree-status"), r"^\d+ of 24 trees hold this clade")
        page.get_by_text("Show").first.click()
        self.assertIn("12 of 24 trees", page.inner_text("#tree-status"))
        page.wait_for_function(
            "document.getElementById('map').data.some(t => t.selectedpoints?.length < t.x.length)"
        )
        page.fill("#taxon-search", "кошка")
        self.assertEqual(page.locator("#tree .found").all_text_contents(), ["猫 Кошка"])

    def test_missing_taxa_and_the_keyboard(self):
        trees = two_groups(["x", "y"])[:12]
        trees = [
            tree.replace(["(a,b)", "(c,d)", "(k,l)"][i % 3], "ack"[i % 3])
            for i, tree in enumerate(trees)
        ]
        page = self.open("explore", self.write("t.nwk", "\n".join(trees)))
        self.assertRegex(self.saved(self.button("tree", "Newick")), r"\((a,b|b,a)\)1")
        page.locator("#tree .tree").press("ArrowRight")
        self.assertEqual(page.locator("#tree .chosen").count(), 1)
        page.fill("#taxon-search", "b")
        self.assertIn("in 8 of the 12", page.inner_text("#tree-status"))

    def test_a_large_tree_is_legible_by_zoom(self):
        page = self.open("explore", self.write("t.nwk", random_trees(3, 800)))
        page.fill("#tree-name", "2")
        page.press("#tree-name", "Enter")
        for _ in range(5):
            self.button("tree", "Zoom in").click()
        self.assertEqual(page.locator("#tree .leaf").count(), 800)
        self.assertEqual(page.locator("#tree svg").get_attribute("font-size"), "12")

    def legend(self, first):
        """The map's legend, once it has this entry."""
        self.page.locator("#map .legendtext").get_by_text(first, exact=True).wait_for()
        return self.page.locator("#map .legendtext").all_text_contents()

    def test_a_conflict_shows_its_rivals_and_colours_the_map(self):
        mover = "<b>x</b>&amp;"
        page = self.open("explore", self.write("t.nwk", "\n".join(moving_taxon(mover))))
        result = json.loads(self.read("treeatlas.json"))
        tops = [page.locator(part).bounding_box()["y"] for part in ("#agreed-tree", "#map")]
        self.assertLess(*tops)
        self.assertEqual(page.locator(".conflict-mark").count(), 2)
        self.assertIn(mover, page.locator("#agreed-tree text").all_text_contents())
        self.assertEqual(page.locator("#details li").all_text_contents(), result["details"])

        page.locator(".conflict-mark").nth(1).click()
        self.assertEqual(self.legend("A (75%)"), ["A (75%)", "B (25%)"])
        self.assertEqual(page.inner_text("#conflict-finding p"), result["conflicts"][1]["finding"])

        page.locator(".verdict .conflict").first.click()
        self.assertEqual(self.legend("A (60%)"), ["A (60%)", "B (40%)"])
        self.assertEqual(
            page.locator("#rivals figcaption").all_text_contents(),
            ["A: 60% of trees", "B: 40% of trees"],
        )
        self.assertEqual(page.locator("#rivals text").all_text_contents().count(mover), 2)
        self.assertIn(f"where {mover} goes", page.text_content("#map .xtitle"))
        # Trees 1 to 3 have the first arrangement, and trees 4 and 5 the second.
        points = {
            row[2].split()[0]: row[1]
            for row in rows(self.saved(self.button("map", "TSV")))
            if row[2]
        }
        self.assertEqual((points["1"], points["4"]), ("A (60%)", "B (40%)"))
        ElementTree.fromstring(self.saved(self.button("agreed-tree", "SVG")))

    def test_a_conflict_of_many_arrangements_shows_single_splits(self):
        page = self.open("explore", self.write("t.nwk", random_trees(10, 14)))
        self.assertIn("No whole arrangement is common", page.inner_text("#rivals-caption"))
        conflict = json.loads(self.read("treeatlas.json"))["conflicts"][
            int(page.input_value("#conflict-choice"))
        ]
        shown = page.locator("#rivals figcaption").all_text_contents()
        shares = [int(re.search(r"\d+", caption)[0]) for caption in shown]
        self.assertGreater(len(shares), 1)
        self.assertLessEqual(sum(shares), 100)
        self.assertLessEqual(set(shares), {round(100 * s["frequency"]) for s in conflict["splits"]})

    def test_conflicts_on_a_phone_by_keyboard(self):
        page = self.open("explore", *WASPS, width=375)
        self.assertLessEqual(page.evaluate("document.documentElement.scrollWidth"), 375)
        page.locator(".conflict-mark").first.press("Enter")
        self.assertEqual(page.input_value("#conflict-choice"), "0")
        page.keyboard.press("Tab")
        page.keyboard.press("Space")
        self.assertEqual(page.input_value("#conflict-choice"), "1")
        self.assertRegex(page.inner_text("#colour-choice :checked"), "^conflict 2")
        page.get_by_label("Show conflict 1").press("Enter")
        self.assertEqual(page.text_content(".conflict-mark[aria-pressed=true] text"), "1")

    def test_the_map_opens_on_clusters_or_else_on_the_conflict_of_its_axes(self):
        page = self.open("explore", self.write("t.nwk", "\n".join(two_groups(["x", "y"]))))
        self.assertEqual(self.legend("cluster 1"), ["cluster 1", "cluster 2"])
        page.select_option("#map-choice", label="pcoa of quartet")
        self.assertIn("trustworthiness", page.inner_text("#view-quality"))
        page = self.open("explore", *WASPS, "--redo", "--figures", "out")
        result = json.loads(self.read("treeatlas.json"))
        self.assertEqual(result["clusters"]["k"], 1)
        best = max(result["axes"][:2], key=lambda axis: axis["r_squared"])
        self.assertRegex(
            page.inner_text("#colour-choice :checked"), f"^conflict {best['conflict']},"
        )
        self.assertIn(f"(R² {best['r_squared']:.2f})", self.read("out/map.svg"))
        self.assertIn(f"(R² {best['r_squared']:.2f})", page.text_content("#axis-controls"))

    def test_a_large_tree_folds_what_is_agreed(self):
        agreed = random_trees(1, 800).strip()[:-1]
        trees = [f"({agreed},{['((X,Y),Z)', '(X,(Y,Z))'][i % 2]},W);" for i in range(12)]
        page = self.open("explore", self.write("t.nwk", "\n".join(trees)))
        labels = page.locator("#agreed-tree svg > text")
        folded = labels.count()
        self.assertLessEqual(folded, 40)
        self.assertLessEqual(set("XYZ"), set(labels.all_text_contents()))
        self.assertEqual(page.locator(".conflict-mark").count(), 1)
        page.locator("#agreed-tree .folded").first.press("Enter")
        self.assertGreater(labels.count(), folded)
        self.button("agreed-tree", "Unfold all").click()
        self.assertEqual(labels.count(), 804)

    def test_converge(self):
        page = self.open("converge", *WASPS, "--figures", "out")
        self.lasso(0.5)
        self.expect_the_programs_consensus()
        self.assertEqual(page.locator("#trace .legendtext").all_text_contents(), ["run1", "run2"])
        self.expect_every_figure_saves()
        for name in ("map", "map-by-time", "trace", "splits", "trace-1", "density-1"):
            ElementTree.parse(self.folder / "out" / f"{name}.svg")

    def test_converge_shows_what_fails_before_the_map_on_a_phone(self):
        for run in (1, 2):
            lines = [f"{i}\t{i * 7 % 11}\t{run + i * 5 % 7 / 7}\n" for i in range(1001)]
            self.write(f"{run}.log", "state\tpi\t<b>k</b>\n" + "".join(lines))
            self.write(f"{run}.nwk", "".join(random_trees(400, 6).splitlines(True)[run::2]))
        page = self.open("converge", "1.nwk", "2.nwk", "--log", "1.log", "2.log", width=390)
        self.assertLessEqual(page.evaluate("document.documentElement.scrollWidth"), 390)
        failed = page.locator("#criteria tr:has(.failed)").all_inner_texts()
        self.assertEqual(len(failed), len(json.loads(self.read("treeatlas.json"))["failed"]))
        self.assertIn("Agreement on each parameter", failed[0])
        self.assertIn("Trace of <b>k</b>", page.inner_text("#parameter-figures"))
        tops = [page.locator(part).bounding_box()["y"] for part in ("#density-1", "#trace", "#map")]
        self.assertEqual(tops, sorted(tops))
        page.locator("#parameters").get_by_text("pi").click()
        page.wait_for_selector("#parameter-figures:has-text('Density of pi')")

    def test_groups_in_one_place_all_show_with_areas_by_frequency(self):
        common, rare = "((a,b),(c,d),(e,f));", "((a,c),(b,d),(e,f));"
        runs = [self.write("x.nwk", common * 9 + rare * 4), self.write("y.nwk", common * 16)]
        page = self.open("converge", *runs)
        drawn = "document.getElementById('map').data.find(t => t.customdata)"
        trace = page.evaluate(drawn)
        self.assertEqual(trace["customdata"], ["y", "x", "x"])
        self.assertEqual([round((size / 3.5) ** 2) for size in trace["marker"]["size"]], [25, 9, 4])
        page.locator("#map .legendtoggle").first.click()
        page.wait_for_function(f"{drawn}.customdata.join() === 'y'")

    def test_compare_on_the_triangle(self):
        page = self.open("compare", self.write("t.tsv", TUMOURS), "--by", "arm", "--figures", "out")
        self.assertIn("relapse", page.inner_text("#map"))
        self.lasso(0.97)
        self.assertIn(
            "(normal:1,primary:3,relapse:1);", self.saved(page.locator("#download-trees"))
        )
        self.expect_every_figure_saves()
        self.assertIn(">relapse<", self.read("out/map.svg"))

    def test_compare_on_a_map(self):
        trees = two_groups(["x", "y"])
        files = [self.write(f"{i}.nwk", "\n".join(trees[12 * i : 12 * i + 12])) for i in (0, 1)]
        self.open("compare", *files, "--distributions")
        self.lasso(0.5)
        self.assertEqual(self.expect_the_programs_consensus(), 12)
        self.expect_every_figure_saves()

    def test_a_large_sample_shows_some_trees_and_lists_all(self):
        for name, trees in (("a.nwk", slice(3000)), ("b.nwk", slice(3000, None))):
            self.write(name, "".join(random_trees(6000, 12).splitlines(keepends=True)[trees]))
        for command in ("explore", "compare"):
            page = self.open(command, "a.nwk", "b.nwk", "--memory", "1M", "--redo")
            shown = re.search(r"show (\d+) of the 6000 trees", page.inner_text("#map-caption"))
            self.assertIn(f"all trees: {shown[1]} trees", page.inner_text("#tree-status"))
            self.assertLess(int(shown[1]), 6000)
            page.check("#spanning")
            places = [row for row in rows(self.read("treeatlas.trees.tsv"))[1:] if row[-2] != "NA"]
            self.assertEqual(len(places), 6000)

    def test_a_dated_consensus_has_the_programs_ages_and_an_axis(self):
        page = self.open("explore", OUTBREAK)
        self.assertNotIn("means nothing", page.inner_text("main"))
        self.assertIn("Time before the youngest tip", page.text_content("#tree .time-axis"))
        shown = self.saved(self.button("tree", "Newick"))
        self.assertEqual(page.locator("#tree .interval").count(), shown.count("("))
        self.write("both.nwk", shown + self.output("summarize", OUTBREAK, "--pooled"))
        self.assertLess(float(rows(self.output("dist", "both.nwk", "-m", "kf"))[1][2]), 1e-6)

    def test_the_summary_page_has_the_figure_and_no_label_meets_another(self):
        words = ["--pies", "region", "--html", "treeatlas.html", "--figure", "f.svg"]
        page = self.open("summarize", OUTBREAK, "--method", "mcc", *words)
        self.assertEqual(self.saved(self.button("tree", "SVG")), self.read("f.svg"))
        boxes = page.locator("#tree text").evaluate_all(
            "all => all.map(text => text.getBoundingClientRect().toJSON())"
        )
        self.assertGreater(len(boxes), 50)
        for a, b in itertools.combinations(boxes, 2):
            across = min(a["right"], b["right"]) - max(a["left"], b["left"])
            down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
            # A box has a pixel or more of blank above and below its letters.
            self.assertFalse(across > 0 and down > 2.5, (a, b))

    def test_the_other_pages_open(self):
        self.write("t.tsv", TUMOURS)
        self.open("classify", "t.tsv", "--by", "arm", "--html", "treeatlas.html")
        self.open("explore", self.write("one.nwk", "((a,b),(c,d));"), "--redo")
        page = self.open("explore", self.write("two.nwk", "(a:1,b:2);(a:2,b:1);"), "--redo")
        self.assertTrue(page.is_hidden("#disagreement"))
        self.call(
            "build",
            ROOT / "examples" / "romance.tsv",
            "--meaning",
            "NUMBER",
            "--distances",
            "-o",
            "m.tsv",
        )
        self.open("reliability", "m.tsv", "--prefix", "treeatlas", "--redo", ready=".main-svg")
        self.call("simulate", "coalescent", "--leaves", 8, "-o", "c.nwk")
        self.open("ranked", "plot", "c.nwk", "-o", "treeatlas.html", ready="#trees-0 .main-svg")


if __name__ == "__main__":
    unittest.main()
