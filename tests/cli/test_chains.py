import json
import shutil
import unittest

from program import DATA, ProgramTest, rows

AB, AC = "((A,B),(C,D));", "((A,C),(B,D));"


def nexus(names, tree=AB):
    lines = "".join(f"tree {name} = {tree}\n" for name in names)
    return f"#NEXUS\nbegin trees;\n{lines}end;\n"


class Chains(ProgramTest):
    def kept(self, *words):
        return json.loads(self.output("summarize", *words, "--json"))["trees"]

    def logged(self, column, *words):
        self.call("explore", *words, "--prefix", "p", "--redo")
        header, *body = rows(self.read("p.covariates.tsv"))
        return [float(row[header.index(column)]) for row in body]

    def log_column(self, name, column):
        header, *body = rows((DATA / name).read_text().removeprefix("[ID: 1]\n"))
        return [float(row[header.index(column)]) for row in body]

    def assert_close(self, found, expected):
        self.assertEqual(len(found), len(expected))
        for one, other in zip(found, expected, strict=True):
            self.assertAlmostEqual(one, other, places=6)

    def test_exabayes_and_its_log(self):
        trees, log = "ExaBayes_topologies.run-0.x", "ExaBayes_parameters.run-0.x"
        self.assertEqual(self.kept(DATA / trees), 30)
        expected = self.log_column(log, "LnL")[10:]
        self.assert_close(self.logged("LnL", DATA / trees, "--log", DATA / log), expected)
        for run in (0, 1):
            shutil.copy(DATA / trees, self.folder / f"ExaBayes_topologies.x.{run}")
            shutil.copy(DATA / log, self.folder / f"ExaBayes_parameters.x.{run}")
        both = ("ExaBayes_topologies.x.0", "ExaBayes_topologies.x.1")
        logs = ("--log", "ExaBayes_parameters.x.1", "--log", "ExaBayes_parameters.x.0")
        self.assert_close(self.logged("LnL", *both, *logs), expected * 2)
        self.assertIn("another run", self.refusal("explore", both[0], *logs[:2]))

    def test_phylobayes_and_its_log(self):
        trees, log = DATA / "phylobayes.treelist", DATA / "phylobayes.trace"
        self.assertEqual(self.kept(trees), 32)
        expected = self.log_column(log.name, "loglik")[8:]
        self.assert_close(self.logged("loglik", trees, "--log", log), expected)

    def test_any_list_is_a_chain_only_if_declared(self):
        shutil.copy(DATA / "phylobayes.treelist", self.folder / "genes.treelist")
        self.assertEqual(self.kept("genes.treelist"), 40)
        self.assertEqual(self.kept("genes.treelist", "--chain"), 36)

    def test_a_log_that_cannot_be_joined_by_rows_is_refused(self):
        lines = (DATA / "phylobayes.treelist").read_text().splitlines(keepends=True)
        self.write("cut.treelist", "".join(lines[10:]))
        shutil.copy(DATA / "phylobayes.trace", self.folder / "cut.trace")
        self.assertIn("40 rows", self.refusal("explore", "cut.treelist", "--log", "cut.trace"))

    def test_revbayes_nexus_is_not_mere_numbering(self):
        told = self.output("check", DATA / "revbayes_nexus.trees", "--burnin", "30states", "--json")
        self.assertEqual(json.loads(told)["trees"], 38)
        self.assertEqual(self.kept(DATA / "revbayes_nexus.trees"), 37)
        for numbers in (range(40), range(1, 41), range(1, 400, 10)):
            self.assertEqual(
                self.kept(self.write("n.nex", nexus(f"TREE_{i}" for i in numbers))), 40
            )

    def test_a_resumed_run_keeps_the_later_copy(self):
        self.assertIn("41 trees, a RevBayes trace", self.output("check", DATA / "resumed.trees"))
        self.assertEqual(self.kept(DATA / "resumed.trees"), 37)
        self.assertIn("(Ash:1,Birch:1)1:", self.output("summarize", DATA / "resumed.trees"))
        text = nexus(f"STATE_{i}" for i in range(10)) + nexus(("STATE_8", "STATE_9"), AC)
        done = self.call("extract", self.write("r.trees", text))
        self.assertEqual(done.stdout.split(), [AB] * 8 + [AC] * 2)
        self.assertIn("left out the 2 trees", done.stderr)

    def test_a_run_may_be_resumed_soon_after_its_start(self):
        text = nexus(f"STATE_{i}" for i in (*range(9), *range(4, 100)))
        self.assertEqual(self.kept(self.write("r.trees", text)), 90)

    def test_trees_out_of_order_all_stay(self):
        interleaved = [i // 2 for i in range(40)]
        for states in (interleaved, [0, 10, 20, 30, 40, 35, 50], [*range(20, 40), *range(25, 60)]):
            name = self.write("o.trees", nexus(f"STATE_{i}" for i in states))
            self.assertEqual(len(self.output("extract", name).split()), len(states))


if __name__ == "__main__":
    unittest.main()
