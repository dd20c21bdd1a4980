import base64
import json
import random
import re
import unittest
import zlib

from program import ROOT, WASPS, ProgramTest, rows

ENDINGS = [
    "arrangements.tsv",
    "associations.tsv",
    "clades.tsv",
    "clusterings.tsv",
    "conflicts.tsv",
    "consensus.nwk",
    "covariates.tsv",
    "html",
    "json",
    "map.tsv",
    "quality.tsv",
    "trees.tsv",
]


class Explore(ProgramTest):
    def test_writes_a_verdict_and_files_that_agree(self):
        done = self.call("explore", *WASPS, "--prefix", "w")
        self.assertEqual(self.files(), [f"w.{ending}" for ending in ENDINGS])
        self.assertIn("25% of each MrBayes run", done.stderr)
        result = json.loads(self.read("w.json"))
        self.assertEqual(result["verdict"], done.stdout.splitlines())
        self.assertEqual((result["trees"], result["unique_topologies"]), (1502, 368))
        header, *trees = rows(self.read("w.trees.tsv"))
        labels = [int(row[header.index("cluster")]) for row in trees]
        self.assertEqual(labels, result["clusters"]["labels"])
        self.assertEqual(len(rows(self.read("w.map.tsv"))), 1 + 368)
        quality = [float(row[1]) for row in rows(self.read("w.quality.tsv"))[1:]]
        self.assertEqual(quality, result["map"]["trustworthiness"])
        self.assertEqual(self.read("w.consensus.nwk").split(), result["clusters"]["consensus"])

    def test_names_the_conflicts_of_the_example(self):
        lines = self.output("explore", *WASPS, "--prefix", "w").splitlines()
        self.assertLessEqual(len(lines), 10)
        self.assertIn("They agree on 22 of 29 branches, and disagree in 4 places.", lines[1])
        self.assertNotRegex(" ".join(lines), "silhouette|trustworthiness|cid|quartet")
        result = json.loads(self.read("w.json"))
        self.assertEqual(
            (result["agreed"], result["rogues"], result["cross_check"]), (22, [], None)
        )
        shares = [round(conflict["share"], 6) for conflict in result["conflicts"]]
        self.assertEqual(shares[:3], [0.423713, 0.198623, 0.108537])
        header, *trees = rows(self.read("w.arrangements.tsv"))
        first = [row[header.index("conflict_1")] for row in trees]
        self.assertEqual(first.count("1"), result["conflicts"][0]["arrangements"][0]["trees"])

    def test_the_readme_shows_the_verdict_of_its_example(self):
        done = self.call("explore", ROOT / "examples" / "windows.tsv.gz")
        self.assertIn(done.stdout, (ROOT / "README.md").read_text(encoding="utf-8"))
        self.assertRegex(done.stdout, "Cluster . holds .* of the 50 trees whose chromosome is X")
        self.assertNotIn("warning", done.stderr)
        self.assertEqual(json.loads(self.read("treeatlas.json"))["rogues"], ["Juniper"])

    def test_every_command_finds_the_same_camps(self):
        draw = random.Random(1)
        lines = []
        for i in range(90):
            taxa = list("ABCDEFGHIJKLMNOP")
            if i % 3 == 0:
                taxa[2], taxa[9] = taxa[9], taxa[2]
            for at in draw.sample(range(1, 14), 3):
                taxa[at], taxa[at + 1] = taxa[at + 1], taxa[at]
            lines.append("(" * 15 + taxa[0] + "".join(f",{taxon})" for taxon in taxa[1:]) + ";")
        self.write("t.nwk", "\n".join(lines))
        truth = [2 if i % 3 == 0 else 1 for i in range(90)]
        self.call("explore", "t.nwk", "--prefix", "p")
        found = json.loads(self.read("p.json"))["clusters"]
        self.assertEqual((found["method"], found["labels"]), ("camps", truth))
        found = json.loads(self.output("cluster", "t.nwk", "--json"))
        self.assertEqual((found["method"], found["labels"]), ("camps", [3 - x for x in truth]))
        for command, key in (("summarize", "modes"), ("clades", "groups")):
            found = json.loads(self.output(command, "t.nwk", "--json"))
            self.assertEqual([group["trees"] for group in found[key]], [60, 30])

    def test_replaces_nothing_without_redo(self):
        self.write("w.map.tsv", "mine")
        self.assertIn("--redo", self.refusal("explore", *WASPS, "--prefix", "w"))
        self.assertEqual(self.read("w.map.tsv"), "mine")
        self.call("explore", *WASPS, "--prefix", "w", "--redo")
        self.assertTrue(self.read("w.map.tsv").startswith("point"))

    def test_threads_change_only_the_command(self):
        def results(threads):
            self.call("explore", *WASPS, "-m", "quartet", "--redo", "-T", threads)
            return [self.read(name).replace(f"-T {threads}", "") for name in self.files()]

        self.assertTrue(results(1) == results(2))

    def test_labels_stay_text_in_the_page(self):
        label = "</script><b>{{style}}"
        trees = f"id\ttree\n{label}\t(('{label}',b),c,d);\n=1\t(('{label}',c),b,d);\n"
        self.call("explore", "-", input=trees)
        page = self.read("treeatlas.html")
        self.assertNotIn(label, page)
        self.assertNotRegex(page, r"(src|href)=")
        packed = re.search(r'<script id="packed"[^>]*>(.*?)</script>', page, re.DOTALL)
        atlas = json.loads(zlib.decompress(base64.b64decode(packed[1])))
        self.assertEqual(atlas["names"], [label, "=1"])
        self.assertEqual(rows(self.read("treeatlas.trees.tsv"))[2][0], "'=1")

    def test_a_small_budget_samples_and_still_places_every_tree(self):
        self.call("explore", *WASPS, "--memory", "2M", "--prefix", "w")
        result = json.loads(self.read("w.json"))
        self.assertEqual(result["sample"]["reason"], "memory")
        self.assertEqual(len(result["clusters"]["labels"]), 1502)
        self.assertNotIn(None, result["clusters"]["labels"])
        self.call("explore", *WASPS, "--sample", 60, "--prefix", "w", "--redo")
        self.assertEqual(json.loads(self.read("w.json"))["sample"]["size"], 60)
        self.assertIn(
            "--memory allows", self.refusal("explore", *WASPS, "--memory", "1M", "--exact")
        )
        for amount in ("4", "G", "-1G", "4X"):
            self.assertIn("such as 500M", self.refusal("explore", *WASPS, f"--memory={amount}"))

    def test_an_empty_name_is_not_the_default(self):
        self.assertIn("--prefix needs a name", self.refusal("explore", *WASPS, "--prefix", ""))
        self.assertIn("--output needs a name", self.refusal("check", *WASPS, "-o", ""))


if __name__ == "__main__":
    unittest.main()
