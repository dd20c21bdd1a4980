"""Python's own objects, in and out."""

import contextlib
import doctest
import gzip
import io
import logging
import multiprocessing
import pickle
import signal
import threading
import time
from urllib.parse import quote

import dendropy
import numpy as np
import pandas as pd
import treeatlas as ta
from Bio import AlignIO, Phylo
from program import DATA, ROOT, WASPS, ProgramTest, random_trees
from scipy.spatial.distance import squareform

logging.getLogger("treeatlas").setLevel(logging.ERROR)

FASTA = ROOT / "examples" / "seasons.fasta"
TREES = ta.simulate("coalescent", leaves=9, count=12)
NEWICK = list(TREES)
TEXT = "\n".join(NEWICK)
equal = np.testing.assert_array_equal


def sum_of_distances(text):
    return ta.dist(text).sum()


class Inputs(ProgramTest):
    def test_every_form_of_trees_gives_the_same_distances(self):
        path = self.folder / self.write("trees.nwk", TEXT)
        expected = ta.dist(path, metric="bhv", rooted=True)
        for form in (
            str(path),
            TREES,
            TEXT,
            NEWICK,
            (line.rstrip(";") for line in NEWICK),
            np.array(NEWICK),
            pd.Series(NEWICK),
            io.StringIO(TEXT),
            io.BytesIO(TEXT.encode()),
            [TREES[:5], TREES[5:]],
            pd.DataFrame({"name": list("abcdefghijkl"), "tree": NEWICK}),
            dendropy.TreeList.get(path=path, schema="newick"),
            Phylo.parse(path, "newick"),
            TREES.to_dendropy(),
            TREES.to_biopython(),
        ):
            with self.subTest(type(form)):
                equal(ta.dist(form, metric="bhv", rooted=True), expected)

    def test_foreign_trees_keep_supports_ancestors_and_odd_names(self):
        text = "(('a b':1,'é''x':1)0.6:1,((c:1)anc:1,d:1)0.9:1,e:1);"
        self.assertNotIn("anc", ta.read_trees(dendropy.Tree.get_from_string(text, "newick")).taxa)
        expected = ta.read_trees(text, collapse_support=70, inner_taxa=True)
        self.assertCountEqual(expected.taxa, ["a b", "é'x", "c", "d", "e", "anc"])
        for form in (
            ta.read_trees(text, inner_taxa=True).to_dendropy(),
            dendropy.Tree.get_from_string(text, "newick"),
        ):
            ours = ta.read_trees(form, collapse_support=70, inner_taxa=True)
            self.assertEqual(ta.dist(ours, against=expected, metric="kf").tolist(), [[0]])

    def test_biopythons_supports_and_absent_lengths_are_a_files(self):
        text = "((A,B)90,(C,D)60,E);"
        ours = ta.read_trees(Phylo.read(io.StringIO(text), "newick"), collapse_support=70)
        self.assertEqual(list(ours), list(ta.read_trees(text, collapse_support=70)))
        nexus = "#NEXUS\nbegin trees;\ntree a=((A,B),(C,D),E);\ntree b=((A,C),(B,D),E);\nend;\n"
        equal(ta.dist(Phylo.parse(io.StringIO(nexus), "nexus")), ta.dist(nexus))
        annotated = ta.read_trees(DATA / "nested_comments.nex")
        equal(ta.dist(annotated.to_biopython()), ta.dist(annotated))

    def test_an_index_names_trees_and_rows(self):
        names = list("wxyz")
        for form in (pd.Series(NEWICK[:4], names), pd.DataFrame({"tree": NEWICK[:4]}, names)):
            self.assertEqual(ta.read_trees(form).names, names)
        sides = pd.Series(list("aabb"), names[::-1], name="side")
        table = ta.compare(form, meta=sides, by="side", replicates=20).tables["trees"]
        self.assertEqual(table["group"], list("bbaa"))
        distances = ta.dist(form)
        self.assertEqual(ta.cluster(distances.to_pandas()).tables["labels"]["tree"], names)

    def test_foreign_trees_are_checked(self):
        for text, message in (("(a,b,a);", "repeats the label 'a'"), ("(a,b,);", "without a name")):
            with self.assertRaisesRegex(ta.InputError, f"tree 1 .*{message}"):
                ta.dist(Phylo.read(io.StringIO(text), "newick"))

    def test_a_trace_loses_its_burnin_once(self):
        whole = ta.read_trees(WASPS[0])
        self.assertEqual(ta.summarize(whole)["trees"], 751)
        self.assertEqual(ta.summarize(ta.read_trees(whole, burnin="10%"))["trees"], 901)
        self.assertEqual(ta.summarize(whole[901:])["trees"], 100)
        self.assertEqual(ta.summarize(ta.read_trees(whole[901:]))["trees"], 100)
        self.assertEqual(ta.summarize(whole[::5])["trees"], 151)
        text = "".join(f"tree STATE_{i} = {line}\n" for i, line in enumerate(NEWICK))
        theirs = dendropy.TreeList.get(data=f"#NEXUS\nbegin trees;\n{text}end;", schema="nexus")
        self.assertEqual(ta.summarize(theirs)["trees"], 11)

    def test_a_part_of_a_file_does_not_hide_the_file(self):
        path = self.folder / self.write("trees.nwk", TEXT)
        equal(ta.dist(ta.read_trees(path)[:2], against=path), ta.dist(path).square()[:2])

    def test_mixed_files_keep_their_order(self):
        trees = ta.read_trees([TREES[:6], TREES[6:]])
        order = [11, 0, 7, 3]
        equal(ta.dist(trees[order]).square(), ta.dist(trees).square()[np.ix_(order, order)])

    def test_a_dict_names_the_groups(self):
        path = self.folder / "b.nwk.gz"
        path.write_bytes(gzip.compress("\n".join(NEWICK[6:]).encode()))
        result = ta.compare({"one": NEWICK[:6], "two": path}, replicates=20)
        self.assertEqual([group["name"] for group in result["groups"]], ["one", "two"])

    def test_tables_join_by_name(self):
        groups = {"tree": TREES.names[::-1], "side": ["x"] * 4 + ["y"] * 8}
        for meta in (groups, pd.DataFrame(groups), pd.DataFrame(groups).set_index("tree")):
            table = ta.compare(TREES, meta=meta, by="side", replicates=20).tables["trees"]
            self.assertEqual(table["group"], groups["side"][::-1])

    def test_every_form_of_matrix_gives_the_same_tree(self):
        distances = ta.build(FASTA, distances=True)
        expected = list(ta.build(FASTA).trees)
        frame = distances.to_pandas()
        for form in (distances, frame, frame.iloc[::-1], frame.reset_index()):
            self.assertEqual(list(ta.build(form).trees), expected)
        plain = ta.build(squareform(distances)).trees
        self.assertEqual(list(ta.build(distances.tolist()).trees), list(plain))
        with self.assertRaisesRegex(ta.InputError, "not symmetric"):
            ta.cluster(matrix=[[0, 1, 2], [1, 0, 3], [2, 4, 0]])

    def test_every_form_of_alignment_gives_the_same_tree(self):
        alignment = AlignIO.read(FASTA, "fasta")
        expected = ta.build(FASTA, distances=True)
        for form in (
            alignment,
            {record.id: str(record.seq) for record in alignment},
            dendropy.DnaCharacterMatrix.get(path=FASTA, schema="fasta"),
        ):
            equal(ta.build(form, distances=True), expected)

    def test_the_wrong_kind_of_argument_is_named(self):
        for error, call in (
            (TypeError, lambda: ta.dist(3)),
            (TypeError, lambda: ta.dist(TREES, rooted="no")),
            (TypeError, lambda: ta.dist(TREES, progress="no")),
            (ta.InputError, lambda: ta.dist([])),
            (ta.InputError, lambda: ta.dist(TREES[:0])),
            (ta.InputError, lambda: ta.dist(TREES, metric=["rf", "cid"])),
            (ta.InputError, lambda: ta.cluster(matrix=np.zeros((0, 3)))),
            (ta.InputError, lambda: ta.check(b"\xff.nwk")),
            (ValueError, lambda: ta.compare(TREES, meta={"tree": ["1"], "side": []})),
            (IndexError, lambda: TREES[12]),
        ):
            self.assertRaises(error, call)


class Outputs(ProgramTest):
    def test_distances_are_scipys(self):
        distances = ta.dist(TREES)
        equal(squareform(distances), distances.square())
        self.assertIs(type(distances[1:]), np.ndarray)
        self.assertIs(type(distances / 2), np.ndarray)
        self.assertIsInstance(distances.mean(), float)
        self.assertEqual(pickle.loads(pickle.dumps(distances)).names, TREES.names)
        self.assertEqual(ta.dist(TREES[:1]).square().tolist(), [[0]])

    def test_undefined_distances_are_nan_and_warned_of(self):
        with self.assertWarnsRegex(ta.InputWarning, "NA"):
            distances = ta.dist(["((a,b),c,d);", "((a,b),e,f);"], metric="rf", shared_taxa=True)
        self.assertTrue(np.isnan(distances[0]))

    def test_notices_are_logged(self):
        with self.assertLogs("treeatlas") as logged:
            ta.summarize(WASPS[0])
        self.assertIn("dropped the first 25%", logged.output[0])

    def test_tables_go_into_pandas(self):
        frame = pd.DataFrame(ta.cluster(TREES, k=range(2, 4)).tables["labels"])
        self.assertEqual((frame["tree"].tolist(), frame["cluster"].dtype), (TREES.names, np.int64))

    def test_labels_stay_text_in_a_notebook(self):
        result = ta.cluster(pd.DataFrame({"name": ["<b>x", "y", "z"], "tree": NEWICK[:3]}))
        self.assertIn("&lt;b&gt;x", result._repr_html_())
        self.assertNotIn("<b>", result._repr_html_())

    def test_a_notebook_shows_the_summary_tree(self):
        outbreak = ROOT / "examples" / "outbreak.trees.gz"
        result = ta.summarize(outbreak, pies="region", names="none", supports="dots")
        words = ["--pies", "region", "--names", "none", "--supports", "dots"]
        self.call("summarize", outbreak, *words, "--figure", "tree.svg")
        self.assertEqual(result.figures["tree"], self.read("tree.svg"))
        self.assertIn(quote(self.read("tree.svg")), result._repr_html_())

    def test_weights_survive_conversion(self):
        trees = ta.read_trees(DATA / "tree_weights.trprobs")
        self.assertGreater(len(set(trees.weights)), 1)
        for form in (list(trees), trees.to_dendropy(), trees.to_biopython()):
            equal(ta.read_trees(form).weights, trees.weights)

    def test_the_examples_of_the_manual_and_of_its_last_release_run(self):
        (self.folder / "examples").symlink_to(ROOT / "examples")
        for page in ("docs/python.md", "tests/packages/released/python.txt"):
            with contextlib.chdir(self.folder):
                failed, tried = doctest.testfile(
                    str(ROOT / page), False, optionflags=doctest.ELLIPSIS
                )
            self.assertEqual((failed, tried > 10), (0, True))
            for report in self.folder.glob("wasps.*"):
                report.unlink()

    def test_a_results_keys_are_attributes(self):
        result = ta.explore(TREES)
        self.assertEqual(result.clusters.k, result["clusters"]["k"])
        self.assertIn("clusters", dir(result))
        self.assertEqual((result["trees"], type(result.trees)), (12, ta.Trees))
        self.assertIs(result.tables.trees, result.tables["trees"])
        self.assertEqual(result.to_pandas("trees")["tree"].tolist(), TREES.names)
        self.assertEqual(pickle.loads(pickle.dumps(result)).html(), result.html())
        with self.assertRaisesRegex(AttributeError, "no cluster; it has .*clusters"):
            _ = result.cluster
        with self.assertRaisesRegex(AttributeError, "has no trees"):
            _ = ta.check(TREES).trees

    def test_pickled_trees_keep_their_runs_notes_and_columns(self):
        runs = ta.read_trees(WASPS, burnin="10%", thin=20)
        self.assertEqual(ta.converge(pickle.loads(pickle.dumps(runs))), ta.converge(runs))
        windows = ta.read_trees(ROOT / "examples" / "windows.tsv.gz")
        table = pickle.loads(pickle.dumps(windows)).table
        self.assertEqual((table["tree"], table["chromosome"][-1]), (windows.names, "5"))
        for source in ("(a_b,'c_d','c d')[&x=1];", DATA / "tree_weights.trprobs"):
            trees = ta.read_trees(source)
            copy = pickle.loads(pickle.dumps(trees))
            self.assertEqual((list(copy), copy.taxa), (list(trees), trees.taxa))
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            self.assertEqual(pool.apply(ta.summarize, [TREES]), ta.summarize(TREES))


class Threads(ProgramTest):
    def test_another_thread_runs_and_can_interrupt(self):
        # The pairs would take over ten minutes, and the other thread needs the GIL to end them.
        trees = ta.read_trees(random_trees(3000, 300))
        # A shell's background job inherits an order to ignore the signal.
        before = signal.signal(signal.SIGINT, signal.default_int_handler)
        self.addCleanup(signal.signal, signal.SIGINT, before)

        def interrupt():
            time.sleep(0.3)
            signal.raise_signal(signal.SIGINT)

        for options in ({}, {"output": self.folder / "d.tsv"}):
            with self.assertRaises(KeyboardInterrupt):
                threading.Thread(target=interrupt).start()
                ta.dist(trees, **options)
        self.assertNotIn("d.tsv", self.files())

    def test_progress_goes_to_a_function_or_a_bar(self):
        # The pairs would take one thread a minute.
        trees = ta.simulate("uniform", leaves=60, count=4000)

        def give_up(*report):
            raise LookupError(*report)

        with self.assertRaises(LookupError) as caught:
            ta.dist(trees, threads=1, progress=give_up)
        task, done, total = caught.exception.args
        self.assertTrue(task and done < total)

        class Screen(io.StringIO):
            def isatty(self):
                return True

            def write(self, text):
                super().write(text)
                if self.getvalue().count("%") == 2 and "%" in text:
                    give_up()

        with contextlib.redirect_stderr(Screen()) as screen:
            ta.dist(TREES)
            self.assertEqual(screen.getvalue(), "")
            self.assertRaises(LookupError, ta.dist, trees, threads=1)
        self.assertRegex(screen.getvalue(), r"^\r.+ \[#* *\] +\d+%(.|\r)*\r +\r$")

    def test_forked_processes_work_after_threads(self):
        text = random_trees(200, 20)
        expected = sum_of_distances(text)
        with multiprocessing.get_context("fork").Pool(2) as pool:
            self.assertEqual(pool.map_async(sum_of_distances, [text] * 2).get(60), [expected] * 2)
