"""Compressed input and output, and formats that are refused by name."""

import bz2
import gzip
import io
import lzma
import random
import tarfile
import unittest
import zipfile

from program import DATA, ProgramTest, random_trees

TWO = b"(a,b,(c,d));\n(a,c,(b,d));\n"


def zstd_stored(text):
    """A frame of one uncompressed block (RFC 8878), since Python has no zstd before 3.14."""
    return b"\x28\xb5\x2f\xfd\x00\x58" + (len(text) << 3 | 1).to_bytes(3, "little") + text


PACKERS = {"gzip": gzip.compress, "bzip2": bz2.compress, "xz": lzma.compress, "zstd": zstd_stored}


def zipped(*names):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        for name in names:
            writer.writestr(name, TWO)
    return archive.getvalue()


def tarred():
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz") as writer:
        writer.add(DATA / "patients.csv", "patients.csv")
    return archive.getvalue()


class BytesTest(ProgramTest):
    def saved(self, data):
        (self.folder / "input").write_bytes(data)
        return "input"


class Compression(BytesTest):
    def test_joined_members_are_one_text_in_a_file_or_a_pipe(self):
        for name, pack in PACKERS.items():
            with self.subTest(name):
                self.saved(pack(TWO[:5]) + pack(b"") + pack(TWO[5:]) + pack(TWO))
                self.assertEqual(self.output("extract", "input").encode(), TWO * 2)
                with (self.folder / "input").open("rb") as source:
                    self.assertEqual(self.output("extract", "-", stdin=source).encode(), TWO * 2)

    def test_text_after_the_data_is_not_dropped(self):
        self.assertIn("after them", self.refusal("check", DATA / "text_after_gzip.gz"))
        for name, pack in PACKERS.items():
            for text in [TWO, b"(", b"\0" * 8 + TWO]:
                said = self.refusal("check", self.saved(pack(TWO) + text))
                self.assertIn(f"the {name} data", said)

    def test_data_that_are_cut_anywhere_are_refused(self):
        for name, pack in PACKERS.items():
            whole = pack(TWO)
            for size in range(1, len(whole)):
                said = self.refusal("check", self.saved(whole + whole[:size]))
                self.assertIn(f"the {name} data are damaged or cut short", said, size)

    def test_checksums_are_checked(self):
        stored = gzip.compress(TWO, 0).replace(b"(a,c,", b"(a,e,")
        self.assertIn("damaged", self.refusal("check", self.saved(stored)))
        with_wrong_sum = zstd_stored(TWO).replace(b"\xfd\x00", b"\xfd\x04") + b"1234"
        self.assertIn("damaged", self.refusal("check", self.saved(with_wrong_sum)))

    def test_output_is_compressed_as_it_is_named(self):
        trees = self.write("trees.nwk", random_trees(1000, 50))
        plain = self.output("extract", trees, "--format", "nexus")
        for ending, module in {"gz": gzip, "BZ2": bz2, "xz": lzma, "zst": None}.items():
            name = f"out.nex.{ending}"
            self.call("extract", trees, "-o", name)
            packed = (self.folder / name).read_bytes()
            if module:
                self.assertEqual(module.decompress(packed).decode(), plain)
            else:
                self.assertEqual(packed[:4], zstd_stored(b"")[:4])
            self.assertEqual(self.output("extract", name), self.output("extract", trees))

    def test_large_trees_that_hardly_differ_are_within_the_limit(self):
        draw = random.Random(1)
        names = ",".join(f"{draw.getrandbits(800):0200x}" for _ in range(200))
        text = "".join(f"({names},(a,b):{draw.random():.3f});\n" for _ in range(1700)).encode()
        packed = lzma.compress(text, preset=1)
        self.assertGreater(len(text), max(2**26, 300 * len(packed)))
        self.assertRegex(self.output("check", self.saved(packed)), "1,?700")

    def test_text_may_start_like_bzip2(self):
        self.assertEqual(self.output("extract", self.saved(b"BZh1 trees\n" + TWO)).encode(), TWO)


class OtherFormats(BytesTest):
    def test_every_reader_names_the_format(self):
        trees = DATA / "patients.csv"
        readers = [
            ["check"],
            ["cluster", "--matrix"],
            ["build"],
            ["classify", trees, "--by", "site", "--meta"],
        ]
        for name, data in {
            "(xlsx)": zipped("[Content_Types].xml", "xl/workbook.xml"),
            "zip archive": zipped("a.nwk"),
            "tar archive": tarred(),
            "(xls or doc)": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0",
            "(RDS)": gzip.compress(b"X\n\0\0\0\3\0\4\2\2"),
            "NeXML": b'<?xml version="1.0"?>\n<nex:nexml>\n<meta content="((a,b),c);"/>',
            "phyloXML": b"\xef\xbb\xbf\n<phyloxml>\n<phylogeny/></phyloxml>",
            "BEAST XML": b'<?xml version="1.0"?>\n<beast>\n<newick>\n((a,b),c);\n</newick>',
            "Auspice JSON": b'{\n "version": "v2", "tree": {"node_attrs": {}}}',
            "is JSON": b'[\n "((a,b),c);",\n "((a,c),b);"\n]\n',
            "(HTML)": b"<!DOCTYPE html>\n<html>((a,b),c);",
            "(RTF)": b"{\\rtf1\\ansi\n((a,b),c);}",
            "UTF-16": TWO.decode().encode("utf-16"),
            "compressed twice": gzip.compress(bz2.compress(TWO)),
        }.items():
            for words in readers:
                with self.subTest(name, reader=words[0]):
                    self.assertIn(name, self.refusal(*words, self.saved(data)))

    def test_comments_and_titles_are_not_json_or_xml(self):
        for start in [b'["run 1"]\n', b"[[1]]\n", b"<untitled>\n", b"{run 1}\n"]:
            self.assertEqual(self.output("extract", self.saved(start + TWO)).encode(), TWO)


if __name__ == "__main__":
    unittest.main()
