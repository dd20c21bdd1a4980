import json
import random
import statistics
import unittest

from program import DATA, WASPS, ProgramTest, rows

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
        self.assertEqual(result["map"]["trees"], 2000)
        self.assertIn("Not checked: branch lengths", self.done.stdout)
        self.assertEqual(self.columns("trace")["burnin"].count("1"), 1750)

    def test_runs_apart_fail_with_status_3_and_keep_their_files(self):
        runs = self.runs(chain(1, 600), chain(2, 600, FAR))
        self.assertEqual(self.result(*runs)["failed"], ["asdsf", "max_split_difference"])
        self.assertIn("do not pool", self.done.stdout)
        self.call("converge", *runs, "--fail-unconverged", "--prefix", "p", status=3)
        self.assertRegex(
            self.done.stdout, r"Disagreement: \(. and .\) group together in 100% of run"
        )
        self.assertEqual((self.result(*runs)["disagree"], len(self.files())), (True, 22))

    def test_agrees_with_mrbayes_and_its_own_table_on_any_threads(self):
        result = self.result(*WASPS, "-T", 1)
        self.assertAlmostEqual(result["asdsf"], 0.013058, places=6)  # From MrBayes's sumt.
        splits = self.columns("splits")
        pairs = zip(*(splits[f"frequency_{path.name}"] for path in WASPS), strict=True)
        deviations = [statistics.stdev(map(float, pair)) for pair in pairs]
        self.assertAlmostEqual(result["asdsf"], statistics.mean(deviations))
        self.assertEqual(self.result(*WASPS, "-T", 2) | {"command": result["command"]}, result)

    def test_differences_within_chance_pass_unless_the_limit_is_given(self):
        runs = self.runs(chain(1, 600), chain(8, 600))
        result = self.result(*runs)
        self.assertTrue(result["converged"])
        self.assertTrue(0.01 < result["asdsf"] < result["asdsf_by_chance"])
        result = self.result(*runs, "--max-asdsf", 0.01)
        self.assertEqual((result["failed"], result["disagree"]), (["asdsf"], False))

    def test_a_slow_split_is_too_short_and_no_disagreement(self):
        def run(seed, switches):
            trees = chain(seed, 600)
            ends = ["(x,(y,z))", "(y,(x,z))"]
            slow = (ends[sum(i >= switch for switch in switches) % 2] for i in range(600))
            return [tree.replace("b", end) for tree, end in zip(trees, slow, strict=True)]

        runs = self.runs(run(1, [100, 200, 500]), run(2, [50, 350, 450]))
        result = self.result(*runs, "--burnin", "0%")
        self.assertIn("split_ess", result["failed"])
        self.assertEqual((result["disagree"], result["too_short"]), (False, True))
        self.assertRegex(self.done.stdout, r"whether \([xy] and z\) group together")
        self.assertIn("times the length", self.done.stdout)
        clades = self.columns("clades")
        slow = clades["taxa"].index("x,z")
        ends = [float(clades[f"{end}:run1.t"][slow]) for end in ("lower", "upper")]
        self.assertGreater(ends[1] - ends[0], 0.4)
        self.assertNotEqual(
            json.loads(self.output("summarize", *runs, "--burnin", "0%", "--json"))["modes_from"],
            "runs",
        )

    def test_few_independent_samples_call_for_sampling_more_often(self):
        self.result(*self.runs(*(chain(seed, 1000)[::10] for seed in (1, 2))))
        self.assertIn("sampling more often may do", self.done.stdout)

    def test_the_map_is_that_of_explore(self):
        for metric in ((), ("-m", "rf")):
            ours = self.result(*WASPS, *metric)["map"]
            self.call("explore", *WASPS, *metric, "--redo")
            theirs = json.loads(self.read("treeatlas.json"))["map"]
            self.assertEqual(ours["trustworthiness"], theirs["trustworthiness"])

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


def dated_trees(seed, count=500, root=10.0, cherry=1.0):
    draw = random.Random(seed)
    for _ in range(count):
        top, pair, other = (age * draw.uniform(0.9, 1.1) for age in (root, cherry, 3))
        c, d, e = draw.sample("cde", 3)
        rest = f"({c}:{other},({d}:1,{e}:1):{other - 1}):{top - other}"
        yield f"((a:{pair},b:{pair}):{top - pair},{rest});"


def wander(seed, count=500, memory=0.0, mean=0.0):
    draw, now = random.Random(seed), 0.0
    return [mean + (now := memory * now + draw.gauss(0, 1)) for _ in range(count)]


def log_text(columns, step=100, state="Sample"):
    lines = zip(range(0, 10**9, step), *columns.values(), strict=False)
    return "".join("\t".join(map(str, cells)) + "\n" for cells in [(state, *columns), *lines])


class Parameters(ProgramTest):
    result = Converge.result
    columns = Converge.columns

    def runs(self, names=("x.run1.trees", "x.run2.trees"), **second):
        texts = (nexus(dated_trees(1), "STATE_"), nexus(dated_trees(2, **second), "STATE_"))
        return [
            self.write(name, text.replace("[&U]", "[&R]"))
            for name, text in zip(names, texts, strict=True)
        ]

    def logs(self, names=("x.run1.log", "x.run2.log"), count=500, step=100, **second):
        kappas = (wander(3, count), wander(4, count, **second))
        return [
            self.write(
                name,
                log_text({"kappa": kappa, "pi": wander(name, count), "fixed": [1] * count}, step),
            )
            for name, kappa in zip(names, kappas, strict=True)
        ]

    def named(self, result):
        return {parameter["name"]: parameter for parameter in result["parameters"]}

    def test_sound_runs_pass_and_their_logs_are_found(self):
        runs, logs = self.runs(), self.logs()
        result = self.result(*runs)
        self.assertEqual(result["failed"], [])
        self.assertEqual(
            list(self.named(result)), ["root_height", "tree_length", "kappa", "pi", "fixed"]
        )
        self.assertEqual([run["logs"] for run in result["runs"]], [[log] for log in logs])
        self.assertEqual(self.named(result)["fixed"]["ess"], [None, None])
        self.assertAlmostEqual(
            self.named(result)["kappa"]["means"][0], statistics.mean(wander(3)[50:])
        )
        self.assertIn("Not checked: fixed, which never changes", self.done.stdout)
        self.assertEqual(len(self.result(*runs, "--no-logs")["parameters"]), 2)
        self.assertIn("Not checked: the likelihood", self.done.stdout)

    def test_roots_and_ages_that_differ_are_named(self):
        result = self.result(*self.runs(root=20))
        self.assertEqual((result["failed"], result["disagree"]), (["parameter_rhat"], True))
        self.assertRegex(
            self.done.stdout, r"root height averages (10|9.9)\S* in run1 but (20|19.9)\S* in run2"
        )
        result = self.result(*self.runs(cherry=1.1))
        self.assertEqual(result["failed"], ["age_rhat"])
        self.assertEqual(result["ages"][0]["taxa"], ["a", "b"])
        self.assertIn("the age of (a and b) averages", self.done.stdout)

    def test_a_sticky_parameter_is_too_short_and_a_shifted_one_disagrees(self):
        runs = self.runs()
        self.logs(memory=0.9)
        result = self.result(*runs)
        self.assertTrue(self.named(result)["kappa"]["fails_ess"])
        self.assertRegex(self.done.stdout, r"Too short: for kappa, .* is \d\d in run2;")
        self.logs(mean=1)
        result = self.result(*runs)
        self.assertEqual((result["disagree"], result["too_short"]), (True, False))
        self.assertTrue(self.result(*runs, "--max-rhat", 1.5)["converged"])
        self.assertIn("parameter_ess", self.result(*runs, "--min-ess", 451)["failed"])

    def test_a_parameter_that_still_climbs_asks_for_more_burnin(self):
        runs = self.runs()
        for seed in (1, 2):
            climb = [value - max(0, 100 - i) for i, value in enumerate(wander(seed))]
            self.write(f"x.run{seed}.log", log_text({"likelihood": climb}))
        burnin = self.result(*runs)["suggested_burnin_percent"]
        self.assertIn("likelihood in run1 is still travelling", self.done.stdout)
        self.assertTrue(self.result(*runs, "--burnin", f"{burnin}%")["converged"])

    def test_every_row_of_a_log_that_is_sampled_more_often_counts(self):
        runs = self.runs()
        self.logs(count=2000, step=25)
        self.assertGreater(self.named(self.result(*runs))["kappa"]["ess"][0], 1000)

    def test_logs_under_each_samplers_names_and_any_others(self):
        self.logs()
        expected = self.result(*self.runs())["parameters"][2]
        for trees, log in (
            ("m.run#.t", "m.run#.p"),
            ("n.tree1.run#.t", "n.run#.p"),
            ("b#-tree.trees", "b#.log"),
            ("o#.trees.txt", "o#.log.txt"),
            ("ExaBayes_topologies.e.#", "ExaBayes_parameters.e.#"),
        ):
            self.logs([log.replace("#", run) for run in "12"])
            runs = self.runs([trees.replace("#", run) for run in "12"])
            self.assertEqual(self.result(*runs)["parameters"][2], expected, trees)
        runs, logs = self.runs(("one.trees", "two.trees")), self.logs(("p.tsv", "q.tsv"))
        self.assertEqual(self.result(*runs, "--log", *logs)["parameters"][2], expected)
        result = self.result("x.run1.trees", "x.run2.trees", "--no-logs", "--log", "x.run2.log")
        self.assertEqual(result["parameters"][2]["ess"], [None, expected["ess"][1]])
        self.assertIn("the model's parameters in run1", self.done.stdout)

    def test_a_log_gives_the_same_however_it_was_saved(self):
        runs, (log, _) = self.runs(), self.logs()
        expected, text = self.result(*runs)["parameters"], self.read(log)
        lines = text.splitlines(keepends=True)
        for variant in (
            "# BEAST\n" + text.replace("\n", "\t\r\n"),
            text.replace("\t", ";").replace(".", ","),
            text + "50000\t0.1",
            "".join(lines[:400] + lines[380:]),
        ):
            self.write(log, variant)
            self.assertEqual(self.result(*runs)["parameters"], expected)

    def test_a_log_that_cannot_be_used_is_refused_only_if_it_was_given(self):
        runs, (log, _) = self.runs(), self.logs(count=30)
        self.assertIn("leaves 0 rows", self.refusal("converge", *runs, "--log", log))
        self.assertEqual(len(self.result(*runs)["parameters"]), 2)
        self.assertIn("was not used", self.done.stderr)

    def test_phylobayes_clock_is_no_parameter(self):
        names = list(self.named(self.result(DATA / "phylobayes.treelist")))
        self.assertEqual(names[-2:], ["loglik", "length"])
        self.assertNotIn("time", names)


if __name__ == "__main__":
    unittest.main()
