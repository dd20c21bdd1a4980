import json
import random
import statistics
import unittest

from program import WASPS, ProgramTest, rows

NEAR = ["((a,b),(c,d),(e,(f,g)))", "((a,b),(c,d),(f,(e,g)))", "(((a,b),c),d,(e,(f,g)))"]
FAR = ["((a,g),(c,e),(b,(f,d)))", "((a,g),(c,e),(f,(b,d)))", "(((a,g),c),e,(b,(f,d)))"]


def chain(seed, count, trees=NEAR, weights=(12, 2, 1)):
    """A Metropolis chain on the trees, with one branch length that is always new."""
    draw = random.Random(seed)
    now, sampled = 0, []
    for _ in range(count):
        for _ in range(3):
            offer = draw.randrange(len(weights))
            now = offer if draw.random() * weights[now] < weights[offer] else now
        sampled.append(trees[now].replace("a", f"a:{draw.random():.6f}") + ";")
    return sampled


def nexus(trees, name="gen.", end="end;\n"):
    lines = "".join(f"tree {name}{100 * i} = [&U] {tree}\n" for i, tree in enumerate(trees))
    return f"#NEXUS\nbegin trees;\n{lines}{end}"


class Converge(ProgramTest):
    def runs(self, *chains):
        return [self.write(f"run{i + 1}.t", nexus(trees)) for i, trees in enumerate(chains)]

    def result(self, *words, **options):
        self.done = self.call("converge", *words, "--prefix", "c", "--redo", **options)
        return json.loads(self.read("c.json"))

    def columns(self, name):
        header, *body = rows(self.read(f"c.{name}.tsv"))
        return {key: [row[i] for row in body] for i, key in enumerate(header)}

    def test_long_runs_of_an_easy_problem_converge(self):
        result = self.result(*self.runs(chain(1, 4000), chain(2, 3000)), "--fail-unconverged")
        self.assertEqual((result["converged"], result["failed"]), (True, []))
        self.assertEqual(result["verdict"], self.done.stdout.splitlines())
        self.assertEqual([run["trees"] for run in result["runs"]], [3000, 2250])
        self.assertIn("The map shows 2000 of the 5250 trees", self.done.stdout)
        self.assertEqual(self.columns("trace")["burnin"].count("1"), 1750)

    def test_runs_apart_fail_with_status_3_and_keep_their_files(self):
        runs = self.runs(chain(1, 600), chain(2, 600, FAR))
        self.assertEqual(self.result(*runs)["failed"], ["asdsf", "max_split_difference"])
        self.assertIn("do not pool", self.done.stdout)
        self.call("converge", *runs, "--fail-unconverged", "--prefix", "p", status=3)
        self.assertIn("What differs: (", self.done.stdout)
        endings = ["clades.tsv", "html", "json", "map.tsv", "runs.tsv", "splits.tsv", "trace.tsv"]
        self.assertEqual([f for f in self.files() if f[0] == "p"], [f"p.{e}" for e in endings])

    def test_agrees_with_mrbayes_and_its_own_table_on_any_threads(self):
        result = self.result(*WASPS, "-T", 1)
        self.assertAlmostEqual(result["asdsf"], 0.013058, places=6)  # From MrBayes's sumt.
        splits = self.columns("splits")
        pairs = zip(*(splits[f"frequency_{path.name}"] for path in WASPS), strict=True)
        deviations = [statistics.stdev(map(float, pair)) for pair in pairs]
        self.assertAlmostEqual(result["asdsf"], statistics.mean(deviations))
        self.assertEqual(self.result(*WASPS, "-T", 2) | {"command": result["command"]}, result)

    def test_copies_never_converge(self):
        whole, start = self.runs(chain(1, 800), chain(1, 700))
        for second in (whole, start):
            result = self.result(whole, second, "--max-asdsf", 0.1)
            self.assertEqual(result["failed"], ["independent_runs"])
            self.assertRegex(self.done.stderr, "warning: .* is a copy of run1.t")
            self.assertEqual(len(set(self.columns("trace")["run"])), 2)

    def test_one_run_is_compared_with_itself(self):
        result = self.result(*self.runs(chain(1, 200) + chain(2, 200, FAR)), "--burnin", "0%")
        self.assertEqual(result["compared"], ["first half", "second half"])
        self.assertEqual((result["converged"], result["max_split_difference"]), (False, 1))

    def test_suggests_a_burnin_that_is_enough(self):
        runs = self.runs(chain(3, 300, FAR) + chain(1, 700), chain(2, 1000))
        result = self.result(*runs)
        self.assertEqual([run["travelling"] for run in result["runs"]], [True, False])
        self.assertIn("try --burnin 40%", self.done.stdout)
        self.assertTrue(self.result(*runs, "--burnin", "40%", "--max-asdsf", 0.05)["converged"])

    def test_one_topology_converges_only_if_independent_runs_agree(self):
        runs = self.runs(chain(1, 300, weights=[1]), chain(2, 300, weights=[1]))
        result = self.result(*runs)
        self.assertEqual((result["converged"], result["runs"][0]["frechet_ess"]), (True, 1))
        self.assertIn("one topology", self.done.stdout)
        self.assertEqual(self.result(runs[0])["failed"], ["frechet_ess", "min_pseudo_ess"])
        self.assertIn("All trees are identical", self.done.stdout)
        self.assertFalse(self.result(runs[0], runs[0])["converged"])

    def test_every_sampler_gives_the_same_numbers(self):
        def numbers(*files):
            result = self.result(*files, "--burnin", "21trees", "--thin", 2)
            return result["asdsf"], result["runs"][1]["frechet_ess"], self.columns("trace")["state"]

        chains = [chain(1, 200), chain(2, 200)]
        expected = numbers(*self.runs(*chains))
        self.assertEqual(expected[2][:100], [str(state) for state in range(100, 20000, 200)])
        cut = "tree STATE_20000 = [&U] ((a:0.1,b"
        beast = [self.write(f"{i}.trees", nexus(chains[i], "STATE_", cut)) for i in (0, 1)]
        self.assertEqual(numbers(*beast), expected)
        lines = [f"{100 * i}\t{run}\t{chains[run][i]}\n" for i in range(200) for run in (0, 1)]
        table = self.write("rev.trees", "Iteration\tReplicate_ID\tpsi\n" + "".join(lines))
        self.assertEqual(numbers(table), expected)

    def test_the_burnin_need_not_have_the_outgroup_as_a_clade(self):
        runs = self.runs(chain(1, 5, FAR) + chain(1, 50), chain(2, 50))
        self.assertTrue(self.result(*runs, "--outgroup", "a,b", "--rooted")["rooted"])

    def test_refuses_what_it_cannot_judge(self):
        other = [tree.replace("g", "h") for tree in chain(2, 50)]
        self.assertIn("lacks 'g'", self.refusal("converge", *self.runs(chain(1, 50), other)))
        self.assertIn("at least 10", self.refusal("converge", *self.runs(chain(1, 8))))


if __name__ == "__main__":
    unittest.main()
