"""The help groups the commands by question, and every example that it shows runs."""

import gzip
import json
import re
import shlex
import unittest

from program import ROOT, WASPS, ProgramTest, rows

EXAMPLES = ROOT / "examples"


class Help(ProgramTest):
    def setUp(self):
        super().setUp()
        self.described = json.loads(self.output("--describe"))
        self.names = [command["name"] for command in self.described["commands"]]

    def test_each_command_is_under_one_question(self):
        listed = [word for topic in self.described["topics"] for word in topic["commands"]]
        self.assertCountEqual(listed, {name.split()[0] for name in self.names})
        text = self.output("--help")
        for topic in self.described["topics"]:
            lines = "".join(rf"  {word} +\S.*\n" for word in topic["commands"])
            self.assertRegex(text, f"\n{re.escape(topic['question'])}\n{lines}\n")

    def test_a_commands_own_options_come_before_those_for_trees(self):
        text = self.output("rogues", "--help")
        marks = ["Usage", "treeatlas rogues boot", "--score", "choose and clean", "--burnin"]
        self.assertEqual(sorted(marks, key=text.index), marks)
        self.assertIn("enumerate", self.output("ranked", "--help"))

    def make_the_files_that_the_examples_name(self):
        for name, source in {
            "calls.maf": "cohort.maf.gz",
            "samples.tsv": "cohort.samples.tsv",
            "dated.trees": "outbreak.trees.gz",
            "seasons.fasta": "seasons.fasta",
            "alignment.fasta": "seasons.fasta",
        }.items():
            data = (EXAMPLES / source).read_bytes()
            self.write(name, (gzip.decompress(data) if source.endswith(".gz") else data).decode())
        for name, run in zip(("run1.t", "run2.t"), WASPS, strict=True):
            self.write(name, self.output("extract", run, "--thin", 10, "--format", "nexus"))
        for name, thin in (("genes.nwk", 20), ("bootstraps.nwk", 25)):
            self.call("extract", WASPS[0], "--burnin", "25%", "--thin", thin, "-o", name)
        for name in ("species.nwk", "best.nwk"):
            self.call("extract", WASPS[0], "--trees", "last", "-o", name)
        genes = rows(self.output("dist", "genes.nwk"))[0][1:]
        sheet = "".join(f"{name}\t{'XY'[i % 2]}\n" for i, name in enumerate(genes))
        self.write("genes.tsv", "tree\tchromosome\n" + sheet)
        for seed, name in enumerate(("north.nwk", "island.nwk", "new.nwk")):
            self.call("simulate", "coalescent", "--leaves", 7, "-n", 12, "--seed", seed, "-o", name)
        self.write("windows.nwk", "((A_1,B_1),(A_2,C_1),D_1);\n((A_1,A_2),B_1,(C_1,D_1));\n")
        self.call("build", "alignment.fasta", "--distances", "-o", "matrix.tsv")

    def test_each_command_shows_examples_before_its_options_and_they_run(self):
        self.make_the_files_that_the_examples_name()
        for name in self.names:
            start = self.output(*name.split(), "--help").split("-h,")[0]
            lines = re.findall(f"^  treeatlas ({name} .*)", start, re.MULTILINE)
            self.assertTrue(lines, f"{name} needs an example in src/commands/guide.cpp")
            for line in lines:
                with self.subTest(line):
                    self.call(*shlex.split(line))


if __name__ == "__main__":
    unittest.main()
