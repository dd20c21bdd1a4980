"""Delimited text: its separators and quotes, and the column that names a table's trees."""

import json
import re
import unicodedata
import unittest

from program import DATA, ProgramTest, rows

PATIENTS = ["Adams", "Baker", "Clark", "Davis", "Evans", "Frank"]
TREES = re.findall(r'"(.*)"', (DATA / "patients.csv").read_text())
SITES = ["HA"] * 3 + ["NA"] * 3


def table(header, pattern, *columns):
    lines = [pattern.format(*cells) for cells in zip(*columns, strict=True)]
    return "\n".join([header, *lines, ""])


class Values(ProgramTest):
    def classify(self, *words, status=0):
        return self.call("classify", *words, "--by", "site", "-k", 1, "--json", status=status)

    def groups(self, meta):
        done = self.classify(DATA / "patients.csv", "--meta", meta)
        return json.loads(done.stdout)["groups"]

    def test_a_quoted_na_is_a_value(self):
        self.assertEqual(self.groups(DATA / "quoted_na.csv"), ["HA", "NA"])
        from_r = table('"","patient","site"', '"{}","{}","{}"', range(1, 7), PATIENTS, SITES)
        self.assertEqual(self.groups(self.write("r.csv", from_r)), ["HA", "NA"])
        own = self.write("t.csv", table("id,tree,site", '{},{},"{}"', PATIENTS, TREES, SITES))
        self.assertEqual(json.loads(self.classify(own).stdout)["groups"], ["HA", "NA"])

    def test_na_is_missing_if_it_is_bare_or_numbers_are_quoted_too(self):
        sites = ["HA", "HA", "PB", "PB", "PB", "NA"]
        for pattern in ['"{}",{},{}', '"{}","{}","{}"']:
            text = table('"patient","site","age"', pattern, PATIENTS, sites, range(50, 56))
            self.assertEqual(self.groups(self.write("m.csv", text)), ["HA", "PB"])

    def test_accents_match_however_they_are_encoded(self):
        self.assertEqual(self.groups(DATA / "accents.csv"), ["Z\u00fcrich", "south"])
        names = [name + "\u00e9" for name in PATIENTS]
        trees = self.write("t.tsv", table("patient\ttree", "{}\t{}", names, TREES))
        meta = table("patient,site", "{},{}", names, "aaabbb")
        self.write("m.csv", unicodedata.normalize("NFD", meta))
        self.assertEqual(
            json.loads(self.classify(trees, "--meta", "m.csv").stdout)["groups"], ["a", "b"]
        )

    def test_a_long_table_matches_accents_too(self):
        self.write("d.csv", "x,y,distance\n\u00e9,b,1\ne\u0301,c,2\nb,c,2\n")
        self.assertEqual(self.output("build", "d.csv").count(","), 2)

    def test_other_separators_may_fill_a_column(self):
        text = table("patient,genes,site", "{},x;y|z,{}", PATIENTS, "aaabbb")
        self.assertEqual(self.groups(self.write("m.csv", text)), ["a", "b"])

    def test_a_cell_may_span_lines_but_a_stray_quote_hides_no_rows(self):
        text = table("patient,note,site", '{},"one\n""two""",{}', PATIENTS, "aaabbb")
        self.assertEqual(self.groups(self.write("m.csv", text)), ["a", "b"])
        self.write("m.csv", table("patient,site", "{},{}", PATIENTS, [*"aabb", '"b', "a"]))
        said = self.classify(DATA / "patients.csv", "--meta", "m.csv", status=2).stderr
        self.assertRegex(said, "6: a quote here is not closed")


class Names(ProgramTest):
    def names(self, path):
        return rows(self.output("dist", path))[0][1:]

    def covariates(self, *words):
        self.call("explore", *words, "--prefix", "e", "--redo")
        header, *body = rows(self.read("e.covariates.tsv"))
        return [dict(zip(header, row, strict=True)) for row in body]

    def test_a_measurement_stays_a_covariate(self):
        path = DATA / "number_before_name.csv"
        self.assertEqual(self.names(path), PATIENTS)
        self.assertEqual(self.covariates(path)[0]["age"], "61.5")

    def test_the_first_column_that_can_name_the_trees_does(self):
        numbers = ["61", "47", "55", "70", "38", "44"]
        positions = list("123456")
        for header, first, second, names in [
            ("visits,who", numbers, PATIENTS, PATIENTS),
            ("arm,who", "aaabbb", PATIENTS, PATIENTS),
            ("seen,who", [f"20{n}-01-02" for n in numbers], PATIENTS, PATIENTS),
            ("patient,who", numbers, PATIENTS, numbers),
            ("patient,who", "aaabbb", PATIENTS, list("aaabbb")),
            ("window,arm", numbers, "aaabbb", numbers),
            ("age,arm", numbers, "aaabbb", positions),
            ("purity,arm", [f"0.{n}" for n in numbers], "aaabbb", positions),
        ]:
            with self.subTest(header):
                text = table(header + ",tree", '{},{},"{}"', first, second, TREES)
                self.assertEqual(self.names(self.write("t.csv", text)), names)

    def test_the_end_of_a_bare_tree_is_no_separator(self):
        for header, pattern in [("tree;id;age", "{};{}|1;{}"), ("tree,id,age", "{},{}|1,{}")]:
            self.write("t.csv", table(header, pattern, TREES, PATIENTS, range(50, 56)))
            self.assertEqual(self.covariates("t.csv")[0], {"tree": "Adams|1", "age": "50"})

    def test_a_resumed_run_may_repeat_its_headers(self):
        trace = table("Iteration\tpsi", "{}\t{}", range(6), TREES)
        self.write("run.trees", trace.replace("\n3\t", "\nIteration\tpsi\t\n3\t"))
        self.assertEqual(self.names("run.trees"), list("012345"))
        opening = "[ID: 17]\nIteration\trate"
        log = table(opening, "{}\t{}", range(6), [0.5, 0.1, 0.7, 0.2, 0.9, 0.4])
        self.write("run.log", log)
        whole = self.covariates("run.trees", "--log", "run.log")
        self.assertEqual(whole[-1]["rate"], "0.4")
        self.write("run.log", log.replace("\n3\t", f"\n{opening}\n3\t"))
        self.assertEqual(self.covariates("run.trees", "--log", "run.log"), whole)


if __name__ == "__main__":
    unittest.main()
