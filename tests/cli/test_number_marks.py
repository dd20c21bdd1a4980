"""What may mark thousands is never taken for a decimal mark without a sign that it is one."""

import unittest

from program import ProgramTest, rows

TREES = "x (((a,b),c),d);\ny ((a,d),(b,c));\nz ((a,c),(b,d));\n"
YEARS = range(2001, 2008)
FASTA = "".join(f">s{n}_{y}\n{'A' * (y % 5 + n):C<9}\n" for y in YEARS for n in (1, 3))

# Each table has the doubtful number on line 2, and a place for another.
TABLES = {
    "sizes": ("simulate coalescent --leaves 5 --sizes", "time\tsize\n0\t{}\n1\t{}\n"),
    "ages": (
        "map t.nwk --outgroup a --first-appearances",
        "taxon\tage\na\t{}\nb\t{}\nc\t0\nd\t1\n",
    ),
    "outcomes": (
        "subtrees seasons a.fasta --outcomes",
        "season\tcases\n2004\t{}\n2005\t{}\n2006\t3\n2007\t9\n",
    ),
    "log": ("map run.nwk --log", "Gen\tLnL\n0\t-{}\n1\t{}\n2\t3\n"),
    "mutations": ("build --from mutations", "mutation\ta\tb\tc\nm\t{}\t0\t1\nn\t{}\t1\t0\n"),
    "square": ("map --matrix", "a\t0\nb\t{}\t0\nc\t{}\t2\t0\n"),
    "long": ("map --matrix", "x\ty\tdistance\na\tb\t{}\na\tc\t{}\nb\tc\t2\n"),
}


class NumberMarks(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("t.nwk", TREES)
        self.write(
            "run.nwk", TREES.translate(str.maketrans({"x": "gen.0", "y": "gen.1", "z": "gen.2"}))
        )
        self.write("a.fasta", FASTA)

    def test_in_doubt_it_is_refused(self):
        for what, (command, table) in TABLES.items():
            for text in (
                table.format("1,234", 987),
                table.format("1.234", "1,5"),
                table.format("1.234", 987).replace("\t", ";"),
            ):
                with self.subTest(what, text=text):
                    said = self.refusal(*command.split(), self.write("in", text))
                    self.assertRegex(said, "in, line 2: .* thousands or of decimals")

    def test_beside_a_decimal_mark_of_its_kind_it_is_one(self):
        for what, (command, table) in TABLES.items():
            with self.subTest(what):
                words = (*command.split(), "in")
                self.write("in", table.format("1.2340", "1.5"))
                plain = self.output(*words)
                for text in (
                    table.format("1,234", "1,5"),
                    table.format("1.234", "1.500"),
                    table.format("1.234", "1.5").replace("\t", ";"),
                    table.format("1,2340", "1,500").replace("\t", ";"),
                ):
                    self.write("in", text)
                    self.assertEqual(self.output(*words), plain)

    def test_it_is_seen_far_along_a_long_row(self):
        lines = [[str(abs(i - j)) for j in range(i + 1)] for i in range(30)]
        lines[28][20] = "1.234"
        text = "".join(f"t{i};{';'.join(line)}\n" for i, line in enumerate(lines))
        self.assertIn("line 29", self.refusal("map", "--matrix", self.write("in", text)))

    def test_a_title_or_a_note_of_a_matrix_is_no_distance(self):
        text = "Differences in 1,000 sites\na 0\nb 1 0\nc 2 2 0\n\nFrom 2,000 replicates\n"
        self.assertEqual(len(rows(self.output("map", "--matrix", self.write("in", text)))), 4)

    def test_it_makes_no_covariate(self):
        for dose, cases in [("1", None), ("0,5", "1.234")]:
            table = f"tree\tcases\tdose\nx\t1,234\t1\ny\t987\t{dose}\nz\t5\t2\n"
            said = self.call("explore", "t.nwk", "--redo", "--meta", self.write("in", table)).stderr
            header, first, *_ = rows(self.read("treeatlas.covariates.tsv"))
            self.assertEqual(dict(zip(header, first, strict=True)).get("cases"), cases)
            self.assertEqual("'cases' is not taken as numbers" in said, cases is None)

    def test_a_table_of_trees_is_read_as_a_sheet_is(self):
        table = 'id;cases;tree\nx;1.234;"((a,b),c,d);"\ny;987;"((a,c),b,d);"\nz;5;"((a,d),b,c);"\n'
        for separator, cases in [(";", None), ("\t", "1.234")]:
            text = table.replace(";", separator).replace(f"){separator}", ");")
            said = self.call("explore", self.write("in", text), "--redo").stderr
            header, first, *_ = rows(self.read("treeatlas.covariates.tsv"))
            self.assertEqual(dict(zip(header, first, strict=True)).get("cases"), cases)
            self.assertEqual("'cases' is not taken as numbers" in said, cases is None)


if __name__ == "__main__":
    unittest.main()
