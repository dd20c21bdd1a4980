"""Patients and roles from a sample sheet, against counts made with sets."""

import csv
import gzip
import io
import itertools
import json
import random
import statistics
import unittest
from collections import defaultdict

from program import ROOT, ProgramTest, rows

MAF = ROOT / "examples" / "cohort.maf.gz"
SHEET = ROOT / "examples" / "cohort.samples.tsv"
TABLES = ROOT.parent / "shared" / "data" / "tables"
CALLS = {"a1": "123", "a2": "124", "a3": "15", "b1": "67", "b2": "689", "c1": "12"}
SAMPLES = "sample,patient,role\na1,A,P\na2,A,P\na3,A,M\nb1,B,P\nb2,B,M\nc1,C,P\n"


def records(text):
    return list(csv.DictReader(io.StringIO(text), delimiter="\t"))


def long_table(calls):
    lines = (f"{sample},m{each}\n" for sample, own in calls.items() for each in own)
    return "sample,mutation\n" + "".join(lines)


def counts_by_sets(first, second):
    pairs = list(itertools.product(first, second))
    return [
        statistics.mean(len(a & b) for a, b in pairs),
        statistics.mean(len(a - b) for a, b in pairs),
        statistics.mean(len(b - a) for a, b in pairs),
    ]


def signed_rank_p(differences):
    kept = [each for each in differences if each != 0]
    sizes = sorted(map(abs, kept))
    ranks = [sizes.index(abs(each)) + (sizes.count(abs(each)) + 1) / 2 for each in kept]
    seen = abs(sum(rank if each > 0 else -rank for rank, each in zip(ranks, kept, strict=True)))
    sums = [abs(sum(signed)) for signed in itertools.product(*((rank, -rank) for rank in ranks))]
    return sum(total >= seen for total in sums) / len(sums)


class Cohorts(ProgramTest):
    def build(self, *words, calls=None, sheet=SAMPLES, **options):
        self.write("calls.csv", long_table(calls or CALLS))
        self.write("sheet.csv", sheet)
        return self.call("build", "calls.csv", "--meta", "sheet.csv", *words, **options)

    def refused(self, *words, **options):
        return self.build(*words, status=2, **options).stderr

    def assert_counts(self, maf, sheet, headings, roles):
        """Returns the JSON, once every patient's row is that of the definition."""
        sample, patient, role, reads = headings
        mutations = defaultdict(set)
        for row in records(gzip.decompress(maf.read_bytes()).decode()):
            if int(row[reads]) >= 3 and float(row.get("VAF", 1)) > 0:
                place = (row["Chromosome"], row["Start_Position"], row["Tumor_Seq_Allele2"])
                mutations[row["Tumor_Sample_Barcode"]].add((*place, row["Reference_Allele"]))
        sets = defaultdict(list)
        for row in records(sheet.read_text(encoding="utf-8")):
            sets[row[patient], row[role]].append(mutations[row[sample]])
        words = ("build", maf, "--meta", sheet, "--roles", ",".join(roles), "--json")
        found = json.loads(self.output(*words))
        table = found["patients"]
        for i, name in enumerate(table["name"]):
            first, second = (sets[name, each] for each in roles)
            own = [table[column][i] for column in ["shared", *(f"private_{r}" for r in roles)]]
            for value, expected in zip(own, counts_by_sets(first, second), strict=True):
                self.assertAlmostEqual(value, expected)
            self.assertEqual(table["subtrees"][i], len(first) * len(second))
            apart = [len(a ^ b) for a, b in itertools.combinations(first, 2)]
            self.assertAlmostEqual(
                table[f"within_{roles[0]}"][i], statistics.mean(apart) if apart else None
            )
        return found

    def test_each_patient_has_a_tree_rooted_on_the_normal(self):
        done = self.build()
        self.assertEqual([row["patient"] for row in records(done.stdout)], list("ABC"))
        self.write("b.nwk", "(normal:0,(b1:1,b2:2):1);\n")
        self.write("own.nwk", rows(done.stdout)[2][-1])
        self.assertEqual(
            float(rows(self.output("dist", "b.nwk", "own.nwk", "--rooted", "-m", "kf"))[1][2]), 0
        )
        self.assertIn("P (3 patients) and M (2 patients)", done.stderr)

    def test_the_example_is_counted_as_sets_count_it(self):
        headings = ("Sample_ID", "Patient_ID", "Sample_Type", "t_alt_count")
        found = self.assert_counts(MAF, SHEET, headings, ["primary", "relapse"])
        self.assertEqual(found["left_out"], [{"patient": "S17", "lacks": "relapse"}])
        self.assertIn("Left out, with no relapse: S17.", found["verdict"])
        table = found["patients"]
        self.assertEqual(table["Treatment"][:2], ["none", "chemotherapy"])
        self.assertEqual(set(table["clade_relapse"]), {1, None})
        pairs = zip(table["private_primary"], table["private_relapse"], strict=True)
        self.assertAlmostEqual(
            found["private"]["p_value"], signed_rank_p([round(a - b, 6) for a, b in pairs])
        )

    @unittest.skipUnless(TABLES.exists(), "needs the public data sets")
    def test_the_colorectal_cohort(self):
        maf, sheet = TABLES / "colorectal.maf.gz", TABLES / "colorectal.samples.tsv"
        self.assertEqual(len(records(self.output("build", maf, "--meta", sheet))), 6)
        headings = ("Tumor_Sample_Barcode", "Patient_ID", "Tumor_ID", "Alt_allele_depth")
        self.assertEqual(len(self.assert_counts(maf, sheet, headings, ["P", "BM"])["names"]), 6)

    def test_a_patient_with_more_samples_weighs_no_more(self):
        calls = dict(CALLS)
        sheet = SAMPLES
        for copy, name in itertools.product(range(5), ["a1", "a2"]):
            calls[f"{name}_{copy}"] = CALLS[name]
            sheet += f"{name}_{copy},A,P\n"
        before = json.loads(self.build("--roles", "P,M", "--json").stdout)
        after = json.loads(self.build("--roles", "P,M", "--json", calls=calls, sheet=sheet).stdout)
        self.assertEqual(after["patients"]["subtrees"], [12, 1])
        self.assertEqual(after["private"], before["private"])
        for key in ("shared", "private_P", "private_M"):
            for a, b in zip(before["patients"][key], after["patients"][key], strict=True):
                self.assertAlmostEqual(a, b)

    def test_clouds_name_their_samples(self):
        done = self.build("--roles", "early=p,late=M", "--clouds")
        self.assertEqual(
            [row[:3] for row in rows(done.stdout)[1:]],
            [["A.1", "A", "a1, a3"], ["A.2", "A", "a2, a3"], ["B.1", "B", "b1, b2"]],
        )
        self.assertIn("--unit patient", done.stderr)
        self.assertIn("early:2", done.stdout)

    def test_roles_join_and_three_give_a_topology(self):
        calls = {"p": "12", "n": "134", "m1": "1356", "m2": "1357"}
        sheet = "sample,patient,site\np,A,colon\nn,A,node\nm1,A,brain\nm2,A,brain\n"
        joined = self.build("--roles", "colon,met=node+brain", calls=calls, sheet=sheet)
        self.assertEqual(records(joined.stdout)[0]["samples_met"], "3")
        three = self.build("--roles", "colon,node,brain", calls=calls, sheet=sheet)
        self.assertIn("node and brain branch off together in 1", three.stderr)

    def test_other_layouts_give_the_same_trees(self):
        expected = self.build("--roles", "P,M").stdout
        portal = (
            "#Patient Identifier\tSample Identifier\tKind\n#STRING\tSTRING\tSTRING\n"
            "PATIENT_ID\tSAMPLE_ID\tKIND\n" + SAMPLES.partition("\n")[2].replace(",", "\t")
        ).replace("PATIENT_ID\tSAMPLE_ID", "SAMPLE_ID\tPATIENT_ID")
        titled = "Study 7\n\n" + SAMPLES.replace(",", ";").replace("a2;A;P", "A2;a;p") + ";;\n"
        with_normals = SAMPLES + "a0,A,Normal\nb0,B,N\n"
        for sheet in (portal, titled, with_normals):
            done = self.build("--roles", "P,M", sheet=sheet)
            self.assertEqual(done.stdout, expected)
            self.assertNotIn("does not have", done.stderr)
        wide = [
            f"m{m}," + ",".join(str(int(m in own)) for own in CALLS.values()) for m in "123456789"
        ]
        self.write("wide.csv", "\n".join(["mutation," + ",".join(CALLS), *wide]) + "\n")
        self.assertEqual(
            self.output("build", "wide.csv", "--meta", "sheet.csv", "--roles", "P,M"), expected
        )

    def test_patients_may_share_the_names_of_samples(self):
        self.write(
            "calls.csv", "case,sample,mutation\nA,R1,m1\nA,R2,m1\nA,R2,m2\nB,R1,m1\nB,R2,m3\n"
        )
        self.write("sheet.csv", "case,sample,role\nA,R1,P\nA,R2,M\nB,R1,M\nB,R2,P\n")
        self.write("clinic.csv", "patient,age\nB,61\nA,48\n")
        sheets = ("--meta", "clinic.csv", "--meta", "sheet.csv")
        found = records(self.output("build", "calls.csv", *sheets, "--roles", "P,M"))
        self.assertEqual(
            [(row["age"], row["shared"], row["private_P"]) for row in found],
            [("48", "1", "0"), ("61", "0", "1")],
        )
        own = records(self.output("build", "calls.csv", "--roles", "R2,R1"))
        self.assertEqual([row["private_R2"] for row in own], ["1", "1"])

    def test_a_normal_sample_is_the_root_but_a_leukaemias_blood_is_not(self):
        calls = {"x": "1234", "y": "1256", "z": "9"}
        sheet = "sample,patient,tissue\nx,A,marrow\ny,A,blood\nz,A,skin\n"
        self.assertIn("normal:0", self.build(calls=calls, sheet=sheet).stdout)
        named = self.build("--normal", "skin", calls=calls, sheet=sheet).stdout
        self.assertIn("z:0", named)
        self.assertNotIn("normal", named)
        self.assertIn("'saliva'", self.refused("--normal", "saliva", calls=calls, sheet=sheet))

    def test_a_call_that_is_unknown_in_one_sample_is_not_private_to_the_other(self):
        self.write("wide.csv", "mutation,P,M\nm1,1,1\nm2,1,NA\nm3,1,0\nm4,0,1\nm5,0,1\n")
        row = records(self.output("build", "wide.csv", "--roles", "P,M"))[0]
        self.assertEqual([row[key] for key in ("shared", "private_P", "private_M")], list("112"))

    def test_samples_on_one_side_only_are_named(self):
        said = self.build(sheet=SAMPLES.replace("c1,C,P", "d1,D,P")).stderr
        self.assertIn("does not have: d1", said)
        self.assertIn("no patient in the sheet: c1", said)

    def test_a_misspelt_role_is_joined_or_named(self):
        expected = self.build("--roles", "P,M").stdout
        self.assertEqual(
            self.build("--roles", "P,M", sheet=SAMPLES.replace("a1,A,P", "a1,A,p.")).stdout,
            expected,
        )
        said = self.build("--roles", "P,M", sheet=SAMPLES.replace("a1,A,P", "a1,A,PP")).stderr
        self.assertIn("Samples of PP are not compared.", said)

    def test_refusals(self):
        self.assertIn("choose among P and M", self.refused("--roles", "P,liver"))
        self.assertIn("two roles or more", self.refused("--roles", "normal,P"))
        self.assertIn("overlap", self.refused("--roles", "P,both=P+M"))
        self.assertIn("is for --roles", self.refused("--clouds"))
        self.assertIn("'lesion'", self.refused("--role-column", "lesion"))
        self.assertIn("'donor'", self.refused("--patient", "donor"))
        self.assertIn("line 8: 'a1' has another row", self.refused(sheet=SAMPLES + "a1,B,P\n"))
        self.assertIn("no column names the samples", self.refused(sheet="sample,role\nq,P\nr,M\n"))
        apart = SAMPLES.replace("a3,A,M", "a3,A,L")
        self.assertIn("no patient has all", self.refused("--roles", "L,M", sheet=apart))

    def test_the_order_of_rows_changes_no_patients_tree(self):
        header, *lines = gzip.decompress(MAF.read_bytes()).decode().splitlines(keepends=True)
        random.Random(1).shuffle(lines)
        self.write("mixed.maf", header + "".join(lines))
        words = ("--meta", SHEET, "--roles", "primary,relapse")
        self.assertCountEqual(
            rows(self.output("build", "mixed.maf", *words)), rows(self.output("build", MAF, *words))
        )


if __name__ == "__main__":
    unittest.main()
