import ast
import gzip
import json
import struct
import unittest

from program import DATA, ROOT, WASPS, ProgramTest, rows

THREE = "((a,b),c,(d,e));\n((a,c),b,(d,e));\n((a,d),c,(b,e));\n"


class Dist(ProgramTest):
    def test_text_formats(self):
        def written(name):
            return self.output("dist", "-", "-m", "rf", "--format", name, input=THREE)

        self.assertEqual(written("square"), "tree\t1\t2\t3\n1\t0\t2\t4\n2\t2\t0\t4\n3\t4\t4\t0\n")
        self.assertEqual(written("long"), "tree1\ttree2\tdistance\n1\t2\t2\n1\t3\t4\n2\t3\t4\n")
        self.assertEqual(
            written("phylip"), "3\n1          0 2 4\n2          2 0 4\n3          4 4 0\n"
        )

    def test_npy_json_and_text_hold_the_same_numbers(self):
        words = ("dist", WASPS[0], "--thin", 7)
        self.call(*words, "-o", "d.npy")
        data = (self.folder / "d.npy").read_bytes()
        start = 10 + int.from_bytes(data[8:10], "little")
        header = ast.literal_eval(data[10:start].decode())
        self.assertEqual((data[:8], start % 64), (b"\x93NUMPY\x01\x00", 0))
        self.assertEqual(header, {"descr": "<f8", "fortran_order": False, "shape": (143, 143)})
        values = list(struct.unpack(f"<{143 * 143}d", data[start:]))
        square = rows(self.output(*words))
        self.assertEqual([float(cell) for row in square[1:] for cell in row[1:]], values)
        document = json.loads(self.output(*words, "--json"))
        self.assertEqual([cell for row in document["distances"] for cell in row], values)
        self.assertEqual(document["rows"], square[0][1:])

    def test_against_gives_the_rectangle(self):
        self.write("x.nwk", THREE)
        self.write("ref.nwk", "((a,c),b,(d,e));")
        words = ("dist", "x.nwk", "--against", "ref.nwk", "-m", "rf", "--normalize")
        expected = [["tree", "ref.nwk"], ["x.nwk:1", "0.5"], ["x.nwk:2", "0"], ["x.nwk:3", "1"]]
        self.assertEqual(rows(self.output(*words)), expected)
        self.assertEqual(len(rows(self.output(*words, "--format", "long"))), 4)
        self.assertIn("square", self.refusal(*words, "--format", "phylip"))

    def test_rooted_needs_roots(self):
        words = ("dist", DATA / "rooting_flags.nex", "-m", "rf", "--rooted", "--format", "long")
        self.assertIn("--outgroup", self.refusal(*words))
        self.assertEqual(
            {row[2] for row in rows(self.output(*words, "--outgroup", "E"))[1:]}, {"0"}
        )

    def test_files_of_one_tree_are_named_by_file(self):
        self.write("g1.nwk", "((a,b),c,(d,e));")
        self.write("g2.nex", "#NEXUS begin trees; tree con = ((a,c),b,d); end;")
        self.write("g3.nwk", "(a,b,c);")
        self.write("g4.nwk", "(a,b,c);")
        self.assertIn("--shared-taxa", self.refusal("dist", *self.files()))
        done = self.call("dist", *self.files(), "-m", "rf", "--shared-taxa")
        self.assertEqual(rows(done.stdout)[1], ["g1.nwk", "0", "2", "NA", "NA"])
        self.assertEqual(rows(done.stdout)[3], ["g3.nwk", "NA", "NA", "0", "NA"])
        self.assertEqual(rows(done.stdout)[0][2], "g2.nex")
        self.assertIn("too few taxa", done.stderr)

    def test_matching_lists_the_paired_splits(self):
        words = ("dist", self.write("x.nwk", THREE), "--matching", "-m", "ms")
        self.assertEqual(
            rows(self.output(*words, "--trees", "1,2")),
            [
                ["split1", "split2", "score", "distance"],
                ["a,b", "a,c", "1", "2"],
                ["d,e", "d,e", "2", "0"],
            ],
        )
        self.assertIn("--trees 1,2", self.refusal(*words))

    def test_relabelling_ranks_a_distance_among_random_ones(self):
        self.write("x.nwk", "((a,b),c,d);((a,c),b,d);((a,b),c,e);")
        self.write("ref.nwk", "((a,b),c,d);")
        words = ("dist", "x.nwk", "--against", "ref.nwk", "-m", "rf", "--shared-taxa")
        found = json.loads(self.output(*words, "--relabel", 3000, "--json"))["pairs"]
        # A third of the relabellings of four leaves are at 0, and the rest at 2.
        self.assertEqual(found["distance"], [0, 2, None])
        self.assertAlmostEqual(found["random_mean"][0], 4 / 3, delta=0.06)
        self.assertAlmostEqual(found["random_sd"][1], (8 / 9) ** 0.5, delta=0.03)
        self.assertAlmostEqual(found["p_value"][0], 1 / 3, delta=0.03)
        self.assertAlmostEqual(found["percentile"][1], 200 / 3, delta=2)
        self.assertEqual(found["p_value"][1:], [1, None])
        one, two = (self.output(*words, "--relabel", 50, "-T", n) for n in (1, 2))
        self.assertEqual(one, two)
        self.assertIn("--against", self.refusal("dist", "x.nwk", "--relabel", 10))

    def test_collapse_support_and_lambda_reach_the_metric(self):
        self.write("x.nwk", "(((a:1,b:1)40:1,c:1)90:1,d:1);(((a:1,c:1)50:1,b:3)90:1,d:1);")
        words = ("dist", "x.nwk", "--format", "long", "--collapse-support", 70, "-m")
        self.assertEqual(rows(self.output(*words, "rf", "--rooted"))[1][2], "0")
        self.assertEqual(rows(self.output(*words, "kc", "--lambda", 0.5))[1][2], "1")

    def test_the_manual_lists_every_metric(self):
        listed = self.output("dist", "--help").split("Metrics:")[1].strip().splitlines()
        manual = (ROOT / "docs" / "distances.md").read_text(encoding="utf-8")
        for line in listed:
            self.assertIn(f"\n| `{line.split()[0]}` |", manual)

    def test_threads_do_not_change_a_byte(self):
        for metric in ("rf", "cid", "quartet"):
            one, two = (self.output("dist", WASPS[0], "-m", metric, "-T", n) for n in (1, 2))
            self.assertTrue(one == two, metric)

    def test_gzip_out_and_in(self):
        self.call("extract", "-", "-o", "x.nwk.gz", input=THREE)
        packed = (self.folder / "x.nwk.gz").read_bytes()
        self.assertEqual(gzip.decompress(packed).decode(), THREE)
        (self.folder / "cut.gz").write_bytes(packed[:-12])
        self.assertIn("cut short", self.refusal("dist", "cut.gz"))


class CheckAndExtract(ProgramTest):
    def test_check_counts_and_drops_no_burnin(self):
        found = json.loads(self.output("check", *WASPS, "--json"))
        self.assertEqual((found["trees"], len(found["taxa"])), (2002, 32))
        self.assertEqual([run["sampler"] for run in found["runs"]], ["MrBayes"] * 2)
        self.assertEqual(found["format_version"], 1)

    def test_check_points_out_a_misspelling(self):
        text = self.output("check", "-", input="(a,b,Gorilla);(a,b,Gorilla);(a,b,Gorila);")
        self.assertIn("Is 'Gorila' a misspelling of 'Gorilla'?", text)

    def test_extract_chooses_trees(self):
        lines = THREE.splitlines(keepends=True)
        chosen = self.output("extract", "-", "--trees", "last,1-2", input=THREE)
        self.assertEqual(chosen, lines[2] + lines[0] + lines[1])
        self.call("extract", *WASPS, "--name", "gen.400", "-o", "x.nex")
        self.assertTrue(self.read("x.nex").startswith("#NEXUS"))
        self.assertEqual(
            json.loads(self.output("extract", "x.nex", "--json"))["names"],
            ["wasps.run1.t.gz:gen.400", "wasps.run2.t.gz:gen.400"],
        )
        self.assertIn("no tree 9999", self.refusal("extract", WASPS[0], "--trees", "9999"))


if __name__ == "__main__":
    unittest.main()
