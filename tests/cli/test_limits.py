"""Input past a limit is refused within 1 GB of address space. With -v, each prints its CPU time."""

import contextlib
import gzip
import itertools
import lzma
import os
import resource
import subprocess
import sys
import unittest

from program import PROGRAM, ProgramTest

TREES = ("extract", "-")
MATRIX = ("cluster", "--matrix", "-")
FASTA = ("build", "-")
SHEET = ("build", "-", "--from", "mutations")
NEXUS = b"#NEXUS\nbegin trees;\n"
LONG = b"x" * 10_001
SANITIZED = b"__asan_init" in PROGRAM.read_bytes()


def endless(start, piece):
    return itertools.chain([start], itertools.repeat(piece * (2**20 // len(piece))))


def numbered(start, pattern, end=b"", count=1_000_001):
    return [start, b"".join(pattern % i for i in range(count)), end]


def bomb(start, piece, level=9):
    member = gzip.compress(piece * (2**22 // len(piece)), level)
    return itertools.chain([gzip.compress(start)], itertools.repeat(member))


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))


@unittest.skipIf(SANITIZED, "the address sanitizer reserves terabytes")
class Limits(ProgramTest):
    def refused(self, what, command, pieces, message):
        before = os.times()
        with subprocess.Popen(
            [PROGRAM, *command, "-T", "2"],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            preexec_fn=cap_memory,  # noqa: PLW1509 (there are no threads)
        ) as program:
            with contextlib.suppress(BrokenPipeError):
                program.stdin.writelines(itertools.islice(pieces, 300))
            said = program.communicate()[1].decode()
        if "-v" in sys.argv:
            print(f"\n  {sum(os.times()[2:4]) - sum(before[2:4]):.2f} s  {what}", end="")
        with self.subTest(what):
            self.assertIn(message, said)
            self.assertEqual(program.returncode, 2)

    def test_leaves(self):
        for what, command, pieces in [
            ("Newick", TREES, numbered(b"(", b"t%d,", b"a);")),
            ("translate", TREES, numbered(NEXUS + b"translate ", b"%d a,\n", b";")),
            ("taxlabels", TREES, numbered(NEXUS + b"taxlabels ", b"t%d ", b";")),
            ("tread", TREES, numbered(b"tread\n(", b"t%d ", b");")),
            ("xread", TREES, numbered(b"xread 1 9\n", b"t%d 0\n", b";")),
            ("table", TREES, numbered(b"id\ttree\nx\t(", b"t%d,", b"a);")),
            ("FASTA", FASTA, numbered(b"", b">t%d\nA\n")),
        ]:
            self.refused(f"leaves, {what}", command, pieces, "over 1000000 ")

    def test_nesting(self):
        for start in [b"", NEXUS + b"tree a = ", b"tread\n", b"id\ttree\nx\t"]:
            pieces = [start, b"(" * 4_000_001, b"a,b);"]
            self.refused(f"nesting after {start}", TREES, pieces, "nested over")
        row = [b"id\ttree\nx\t", b"(" * 200_000_000, b"a,b);"]
        self.refused("nesting in a row of 200 MB", TREES, row, "nested over")

    def test_names(self):
        for what, command, text in [
            ("leaf", TREES, b"(a,%s);"),
            ("node", TREES, b"((a,b)%s,c);"),
            ("tree", TREES, b"%s (a,b);"),
            ("translate", TREES, NEXUS + b"translate 1 %s; tree a = (1,b);"),
            ("matrix", MATRIX, b"a 0 1\n%s 1 0\n"),
            ("FASTA", FASTA, b">a\nA\n>%s\nC\n"),
            ("sheet", SHEET, b"sample,mutation\na,m\n%s,n\n"),
        ]:
            self.refused(f"name, {what}", command, [text % LONG], "limit of 10000 bytes")

    def test_records(self):
        for what, command, start, piece in [
            ("comments", TREES, b"(a,b);\n(", b"[;]"),
            ("row of trees", TREES, b'id\ttree\nx\t(a,b);\ny\t"', b"a"),
            ("line of a matrix", MATRIX, b"", b"0 "),
            ("line of FASTA", FASTA, b">a\n", b"A"),
            ("sheet", SHEET, b"", b"a,b\n"),
        ]:
            self.refused(f"endless {what}", command, endless(start, piece), "after 256 MB")

    def test_titles(self):
        for piece in [b"\n", b"a\n", b"x(", b";"]:
            self.refused(f"titles of {piece}", TREES, endless(b"", piece), "limit for titles")

    def test_cells(self):
        header = b"id,tree" + b",c" * 100_000 + b"\n"
        for what, command, pieces, message in [
            ("columns of trees", TREES, endless(b"x\t(a,b);\n", b"\t"), "over 1000000 cells"),
            ("columns of a matrix", MATRIX, [b"0 " * 1_000_001], "over 1000000 cells"),
            ("columns of a sheet", SHEET, [b"a," * 1_000_001], "over 1000000 cells"),
            ("cells of a sheet", SHEET, [header, b"a,b\n" * 1001], "over 100000000 cells"),
            ("lacking cells", TREES, [header, b"a,(a,b);\n" * 101], "shorter than the header"),
            ("sparse matrix", MATRIX, numbered(b"", b"a t%d 1\n", count=9000), "under 1 in 100"),
        ]:
            self.refused(what, command, pieces, message)

    def test_gzip(self):
        for command, start, piece in [
            (TREES, b"(a,b);", b" "),
            (TREES, b"(a,b);", b"\n"),
            (TREES, NEXUS, b"[a];"),
            (TREES, b"", b"(a,b);\n"),
            (MATRIX, b"", b"0 0\n"),
            (FASTA, b">a\n", b"A\n"),
            (SHEET, b"", b"a,b\n"),
        ]:
            self.refused(f"gzip of {piece}", command, bomb(start, piece), "expand over 300-fold")
        self.refused("weak gzip of trees", TREES, bomb(b"", b"(a,b);\n", 1), "for each byte")

    def test_xz(self):
        member = lzma.compress(b" " * 2**24, preset=1)
        pieces = itertools.chain([lzma.compress(b"(a,b);")], itertools.repeat(member))
        self.refused("xz of spaces", TREES, pieces, "expand over 3000-fold")


class WithinLimits(ProgramTest):
    def test_a_small_file_may_expand_any_amount(self):
        text = b"(a,b,c);" + b" " * 3_000_000
        (self.folder / "joined.gz").write_bytes(gzip.compress(text) * 2 + b"\0" * 9)
        self.assertEqual(self.output("extract", "joined.gz"), "(a,b,c);\n" * 2)

    def test_gzip_that_is_cut_anywhere_is_refused(self):
        whole = gzip.compress(b"(a,b,c);\n" * 9)
        for size in [2, 12, len(whole) - 1]:
            (self.folder / "cut.gz").write_bytes(whole[:size])
            self.assertIn("damaged or cut short", self.refusal("extract", "cut.gz"))


if __name__ == "__main__":
    unittest.main()
