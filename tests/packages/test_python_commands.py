"""Every command gives from Python what it gives from the shell."""

import contextlib
import inspect
import json
import logging
import pickle
import warnings

import numpy as np
import treeatlas as ta
from program import DATA, ROOT, WASPS, ProgramTest, rows

logging.getLogger("treeatlas").setLevel(logging.ERROR)

RUNS = [str(path) for path in WASPS]
FASTA = str(ROOT / "examples" / "seasons.fasta")
FEW = {"thin": 40}
DATED = ["dated1.nwk", "dated2.nwk"]
CASES = {
    "explore": (RUNS, FEW),
    "converge": (RUNS, {**FEW, "max_rhat": 1.05, "no_logs": True}),
    "compare": (RUNS, {**FEW, "replicates": 50, "permutations": 99}),
    "summarize": (RUNS, {**FEW, "method": "hipstr"}),
    "support": (RUNS, {**FEW, "branch": 2}),
    "check": (RUNS, FEW),
    "extract": (RUNS, FEW),
    "dist": (RUNS, {**FEW, "metric": "quartet", "normalize": True}),
    "cluster": (RUNS, {**FEW, "method": "all", "k": "2-4"}),
    "map": (RUNS, {**FEW, "method": "sammon"}),
    "classify": (RUNS, {**FEW, "html": "groups.html"}),
    "clades": (RUNS, FEW),
    "rogues": (RUNS, {**FEW, "score": "rbic"}),
    "weights": (DATED, {"tip_pattern": "[1-3]|^t(?=[4-6])"}),
    "build": ([FASTA], {"support": 20, "seed": 5}),
    "simulate": (["coalescent"], {"leaves": 6, "count": 3}),
    "reliability": ([], {"mu": 10, "leaves": 3}),
    "audit": ([], {"metric": "rf", "tests": "saturation", "scale": 0.01}),
    "ranked mean": (DATED, {}),
    "ranked order": (DATED, {}),
    "ranked ball": (DATED, {"level": 0.5}),
    "ranked test": (DATED, {}),
    "ranked plot": (DATED, {}),
    "ranked encode": (DATED, {}),
    "ranked decode": (["1,2,3,2"], {}),
    "ranked enumerate": ([], {"leaves": 5}),
    "subtrees cut": (DATED, {"k": 4, "n": 3}),
    "subtrees mean": (DATED, {"k": 4, "n": 5}),
    "subtrees seasons": ([FASTA], {}),
    "subtrees curve": (["one.nwk"], {"k": 4}),
    "subtrees match": (DATED, {"k": 4, "n": 5}),
    "subtrees cluster": (DATED, {"k": 4, "n": 5}),
    "subtrees classify": (DATED, {"k": 4, "n": 5}),
}


def function_of(command):
    found = ta
    for word in command.split():
        found = getattr(found, word)
    return found


def words_of(options):
    for key, value in options.items():
        yield ("-" if len(key) == 1 else "--") + key.replace("_", "-")
        if value is not True:
            yield value


class Commands(ProgramTest):
    def setUp(self):
        super().setUp()
        self.enterContext(contextlib.chdir(self.folder))
        self.enterContext(warnings.catch_warnings(action="ignore", category=ta.InputWarning))
        for seed, name in enumerate(DATED):
            self.call("simulate", "coalescent", "--leaves", 6, "-n", 9, "--seed", seed, "-o", name)
        self.call("extract", DATED[0], "--trees", 1, "-o", "one.nwk")

    def json_of(self, command, inputs, options):
        words = [*command.split(), *inputs, *words_of(options)]
        if command in ("explore", "converge", "compare"):
            self.call(*words, "--redo")
            return json.loads(self.read("treeatlas.json"))
        return json.loads(self.output(*words, "--json"))

    def assert_same(self, ours, theirs):
        if isinstance(ours, ta.Result):
            self.assertEqual({**ours, "command": ""}, {**theirs, "command": ""})
            self.assertTrue(repr(ours) and ours._repr_html_())
        elif isinstance(ours, ta.Trees):
            self.assertEqual(list(ours), theirs["newick"])
        elif isinstance(ours, ta.Distances):
            self.assertEqual(ours.square().tolist(), theirs["distances"])
            self.assertEqual(ours.names, theirs["rows"])
        else:
            table = list(theirs.values())[-1]
            self.assertEqual({name: list(cells) for name, cells in ours.items()}, table)

    def test_the_cases_cover_every_command(self):
        commands = json.loads(self.output("--describe"))["commands"]
        self.assertEqual({command["name"] for command in commands}, set(CASES))

    def test_each_command_gives_the_programs_result_and_writes_nothing(self):
        for command, (inputs, options) in CASES.items():
            with self.subTest(command):
                theirs, before = self.json_of(command, inputs, options), self.files()
                first = inputs if len(inputs) < 2 else [inputs]
                self.assert_same(function_of(command)(*first, **options), theirs)
                self.assertEqual(self.files(), before)

    def test_trees_in_memory_give_what_their_files_do(self):
        for command, (inputs, options) in CASES.items():
            if inputs in (RUNS, DATED):
                with self.subTest(command):
                    ours = function_of(command)(ta.read_trees(inputs), **options)
                    self.assert_same(ours, self.json_of(command, inputs, options))

    def test_gene_trees_are_cleaned_and_placed_as_by_the_program(self):
        shapes = ["((a:1,b:2):1,c:1,(d:1,e:1):1e-6);", "((a:1,c:2):1,b:1,(d:1,e:1):1e-6);"]
        genes = [*shapes * 6, shapes[0].replace("e:1", "e:600"), "(a:1,b:1,c:1);"]
        self.write("genes.nwk", "\n".join(genes))
        self.write("windows.tsv", "chr\tpos\n" + "".join(f"X\t{i}00\n" for i in range(1, 15)))
        options = {"collapse_length": 0.001, "min_taxa": 4, "drop_trees": "2"}
        found = ta.rogues("genes.nwk", find="sequences", **options)
        theirs = self.json_of("rogues", ["genes.nwk"], {"find": "sequences", **options})
        self.assert_same(found, theirs)
        self.assertEqual(list(found.tables["cells"]["taxon"]), ["e"])
        explored = ta.explore("genes.nwk", window_file="windows.tsv", **options)
        self.assertIn("along the genome", explored.figures["genome_1"])

    def test_a_tree_in_memory_is_scored_by_genes(self):
        species, rival = "((a,b),c,(d,e));", "((a,c),b,(d,e));"
        found = ta.support([species] * 3 + [rival], tree=species, kind="genes", label="concordance")
        self.assertEqual(list(found.tables["branches"]["concordance"]), [0.75, 1])
        self.assertEqual(found["branches"][0]["rivals"][0]["taxa"], ["a", "c"])
        self.assertEqual(list(found.trees), ["((a,b)0.75,c,(d,e)1);"])
        self.assertIn("<svg", found.figures["support"])
        behind = ta.support([species, rival], tree=species, branch="a,b", behind="rival1")
        self.assertEqual(list(behind.trees), [rival])

    def test_a_cohort_goes_from_its_sheet_to_a_comparison(self):
        maf, sheet = (str(ROOT / "examples" / f"cohort.{end}") for end in ("maf.gz", "samples.tsv"))
        ours = ta.build(maf, meta=sheet, roles=["primary", "relapse"])
        options = {"meta": sheet, "roles": "primary,relapse"}
        self.assert_same(ours, self.json_of("build", [maf], options))
        self.assertIn("triangle", ours.figures)

    def test_subtrees_as_a_table_and_the_net(self):
        table = ta.subtrees.cut("one.nwk", k=4, windows=True, table=True)
        self.assertEqual(list(table["window"]), ["t1 to t4", "t2 to t5", "t3 to t6"])
        options = {"epsilon_net": 20, "write_net": True}
        self.assert_same(ta.dist("one.nwk", **options), self.json_of("dist", ["one.nwk"], options))

    def test_errors_have_the_programs_words_but_for_the_option(self):
        for command, path, options, option, keyword in [
            ("dist", DATA / "duplicate_label.nwk", {}, "", ""),
            ("dist", DATA / "different_tips.nwk", {}, "--shared-taxa", "`shared_taxa=True`"),
            ("dist", DATA / "missing_lengths.nwk", {"metric": "bhv"}, "", ""),
            ("check", "absent.nwk", {}, "", ""),
            ("explore", "one.nwk", {"burnin": 0.1}, "--burnin", "`burnin`"),
            ("cluster", DATED[0], {"method": "best"}, "--method", "`method`"),
            ("map", DATED[0], {"dimensions": 0}, "--dimensions", "`dimensions`"),
            ("extract", DATED[0], {"output": DATED[0]}, "", ""),
        ]:
            with self.subTest(command=command, options=options):
                with self.assertRaises(ta.InputError) as caught:
                    function_of(command)(path, **options)
                expected = self.refusal(command, path, *words_of(options)).replace(option, keyword)
                self.assertEqual(f"treeatlas: error: {caught.exception}\n", expected)

    def test_each_answer_is_the_same_once_it_has_been_pickled(self):
        for command, (inputs, options) in CASES.items():
            with self.subTest(command):
                ours = function_of(command)(*(inputs if len(inputs) < 2 else [inputs]), **options)
                copy = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(ours))))
                self.assert_same(copy, self.json_of(command, inputs, options))
                self.assertEqual((type(copy), repr(copy)), (type(ours), repr(ours)))
                if isinstance(ours, ta.Result):
                    self.assertEqual(copy.figures, ours.figures)
                    np.testing.assert_equal(copy.tables, ours.tables)
                    self.assertEqual(*(list(getattr(x, "trees", ())) for x in (copy, ours)))

    def test_the_defaults_in_a_signature_change_nothing(self):
        for command, (inputs, options) in CASES.items():
            with self.subTest(command):
                function = function_of(command)
                first = inputs if len(inputs) < 2 else [inputs]
                call = inspect.signature(function).bind(*first, **options)
                call.apply_defaults()
                ours = function(*call.args, **call.kwargs)
                self.assert_same(ours, self.json_of(command, inputs, options))

    def test_files_are_the_programs(self):
        result = ta.explore(RUNS, prefix="ours", figures="drawn", **FEW)
        self.call("explore", *RUNS, *words_of(FEW), "--prefix", "theirs")
        self.assertEqual(self.read("ours.trees.tsv"), self.read("theirs.trees.tsv"))
        self.assertEqual(list(result.tables["trees"]), rows(self.read("theirs.trees.tsv"))[0])
        self.assertEqual(result.figures["map"], self.read("drawn/map.svg"))
        self.assertEqual(result.html(), self.read("ours.html"))
        with self.assertRaisesRegex(ta.InputError, "exists already"):
            ta.explore(RUNS, prefix="ours")
        self.assertIsNone(ta.dist(DATED, output="d.npy"))
        np.testing.assert_array_equal(np.load("d.npy"), ta.dist(DATED).square())
        with self.assertRaises(OSError):
            ta.dist(DATED, output="/dev/full")
