"""Every kind of tree file that treeatlas writes is read by other programs, which must agree with
treeatlas on each tree's number of leaves and total length."""

import json
import re
import subprocess
import unittest
from pathlib import Path

import dendropy
from Bio import Phylo
from program import ProgramTest, rows

DATED = (
    "(((A[&h=1]:[&rate=2]1,B:[&rate=1]1):1,C:2)[&prob(percent)=9]:1,(D:1.5,E:1.5):1.5)",
    "(((A[&h=2]:[&rate=3]1,C:[&rate=1]1):1,B:2)[&prob(percent)=9]:1,(D:1.5,E:1.5):1.5)",
)
GENES = (
    "((A:1,B:1)88.1/97:1,C:1,(D:1,E:1)Node3/40:1);\n"
    "((A:1,B:1):1[&&NHX:B=95:S=x],C:1,(D:1,F:1):1[70]);\n"
    "[&W 0.5] ((A:1,B:1)'[pp1=0.9;q1=0.5]':1,C:1,(E:1,F:1):1);\n"
)
RUNS = ("run (1).trees", "run (2).trees")
COMMANDS = (
    ("extract", *RUNS, "--trees", "1,last"),
    ("extract", "genes (all).nwk"),
    ("extract", "genes (all).nwk", "--outgroup", "A"),
    *(
        ("summarize", *RUNS, "--method", m)
        for m in ("consensus", "mcc", "hipstr", "medoid", "mean")
    ),
    ("summarize", *RUNS, "--unrooted", "--outgroup", "A"),
    ("summarize", "genes (all).nwk"),
    ("dist", *RUNS, "--trees", "1,last", "-m", "bhv", "--geodesic", "2"),
    ("build", "aligned (1).fasta"),
    ("simulate", "coalescent", "--leaves", "5", "-n", "2"),
    ("subtrees", *RUNS, "-k", "4"),
    ("ranked", "mean", *RUNS),
)


def sizes_in_newick(text):
    lines = re.sub(r"\[[^]]*\]", "", text).splitlines()
    return [(t.count(",") + 1, sum(map(float, re.findall(r":([-+.\de]+)", t)))) for t in lines]


class Readers(ProgramTest):
    def write_inputs(self):
        for name, tree in zip(RUNS, DATED, strict=True):
            lines = [f"tree STATE_{i} [&Weight=1,n[1]=2] = [&R] {tree};\n" for i in range(12)]
            self.write(name, "#NEXUS\nbegin trees;\n" + "".join(lines) + "end;\n")
        self.write("genes (all).nwk", GENES)
        self.write("aligned (1).fasta", ">A\nAAAAAAAC\n>B\nAAAAAACA\n>C\nAAAGGAAA\n>D\nAATGGAAA\n")

    def written(self):
        """For each file that treeatlas wrote, the leaves and the length of each of its trees."""
        self.write_inputs()
        self.call("explore", *RUNS, "--prefix", "explored")
        names = [name for name in self.files() if name.startswith("explored") and ".nwk" in name]
        self.assertTrue(names)
        for number, words in enumerate(COMMANDS):
            for ending in ("nwk", "nex"):
                names.append(f"{number}_{words[0]}.{ending}")
                self.call(*words, "-o", names[-1])
        return {name: sizes_in_newick(self.output("extract", name)) for name in names}

    def check(self, expected, read):
        for name, sizes in expected.items():
            with self.subTest(name):
                found = read(name, "nexus" if name.endswith(".nex") else "newick")
                self.assertEqual(
                    [(int(leaves), round(float(length), 6)) for leaves, length in found],
                    [(leaves, round(length, 6)) for leaves, length in sizes],
                )

    def check_in_r(self, package, expected):
        command = ["Rscript", Path(__file__).with_name("read_trees.R"), package, *expected]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.check(expected, lambda name, _: [r[1:] for r in rows(done.stdout) if r[0] == name])

    def test_biopython(self):
        expected = self.written()

        def read(name, form):
            trees = Phylo.parse(self.folder / name, form)
            # In NEXUS, Biopython takes a node's only number for its length, even if it is a label.
            has_lengths = form == "newick" or any(length for _, length in expected[name])
            return [(t.count_terminals(), has_lengths and t.total_branch_length()) for t in trees]

        self.check(expected, read)

    def test_dendropy(self):
        def read(name, form):
            trees = dendropy.TreeList.get(path=self.folder / name, schema=form)
            return [(len(tree.leaf_nodes()), tree.length()) for tree in trees]

        self.check(self.written(), read)

    def test_ape(self):
        self.check_in_r("ape", self.written())

    def test_treeio(self):
        asked = subprocess.run(
            ["Rscript", "-e", "library(treeio)"], capture_output=True, check=False
        )
        if asked.returncode != 0:
            self.skipTest("R has no treeio")
        # treeio leaves Newick to ape.
        self.check_in_r("treeio", {n: s for n, s in self.written().items() if n.endswith(".nex")})

    def test_a_trees_first_parenthesis_opens_it_as_treeio_needs(self):
        for name in self.written():
            for line in re.findall(r"^  tree .*", self.read(name), re.MULTILINE):
                self.assertRegex(line, r"^[^(]* \(+\w+[:,\[]")
                self.assertNotRegex(line, r"\[[^]]*[()]")

    def test_phylip_neighbor(self):
        self.write_inputs()
        for files in (RUNS, [self.write(name, "((A,B),C,D);((A,C),B,D);") for name in "a("]):
            self.call("dist", *files, "-m", "rf", "--format", "phylip", "-o", "infile")
            command = ["phylip", "neighbor"]
            subprocess.run(command, cwd=self.folder, input=b"Y\n", capture_output=True, check=True)
            taxa = json.loads(self.output("check", "outtree", "--json"))["taxa"]
            count, *lines = self.read("infile").splitlines()
            self.assertEqual(sorted(taxa), sorted(line.split()[0] for line in lines))
            self.assertEqual(len(taxa), int(count))
            for name in ("infile", "outfile", "outtree"):
                (self.folder / name).unlink()


if __name__ == "__main__":
    unittest.main()
