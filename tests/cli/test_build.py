import json
import unicodedata
import unittest

from program import ROOT, ProgramTest, rows

WOODMOUSE = ROOT.parent / "shared" / "data" / "tables" / "woodmouse.fasta"
# The path lengths of ((a:1,b:1):1,c:1,(d:1,e:1):4).
PATHS = "5\na\nb 2\nc 3 3\nd 7 7 6\ne 7 7 6 2\n"
LONG = (
    "Patient,Sample,Mutation,VAF\np1,primary,m1,0.4\np1,relapse,m1,0.5\np1,primary,m2,0.1\n"
    "p1,relapse,m2,0\np1,relapse,m3,0.2\np1,relapse,m4,0.2\np2,primary,m1,0.3\np2,relapse,m9,0.3\n"
)
WIDE = (
    "Study 7\n\npatient;mutation;gene;primary;relapse\np1;m1;TP53;0,4;0,5\np1;m2;KRAS;0,1;0\n"
    "p1;m3;ATM;0;0,2\np1;m4;ATM;;0,2\np2;m1;TP53;0,3;0\np2;m9;NF1;0;0,3\n"
)


class Build(ProgramTest):
    def matrix(self, text, *words):
        table = rows(self.output("build", "-", "--distances", *words, input=text))
        return [[float(cell) for cell in row[1:]] for row in table[1:]]

    def test_path_lengths_give_their_tree_and_meet_attesons_condition(self):
        found = json.loads(self.output("build", "-", "--json", input=PATHS))
        self.assertEqual(
            found["atteson"], [{"holds": True, "largest_error": 0, "shortest_edge": 1}]
        )
        self.write("two.nwk", found["newick"][0] + "((a:1,b:1):1,c:1,(d:1,e:1):4);")
        self.assertEqual(rows(self.output("dist", "two.nwk", "-m", "wrf"))[1][2], "0")
        self.assertIn(
            "fails", self.call("build", "-", input=PATHS.replace("7 7 6 2", "9 5 6 2")).stderr
        )

    def test_upgma_has_heights_of_half_the_distance_and_a_seed_for_ties(self):
        words = ("build", "-", "--method", "upgma")
        self.assertEqual(self.output(*words, input="3\na\nb 2\nc 5 7\n"), "(c:3,(a:1,b:1):2);\n")
        trees = {self.output(*words, "--seed", i, input="3\na\nb 2\nc 2 2\n") for i in range(12)}
        self.assertEqual(len(trees), 3)

    def test_gaps_and_ambiguity_are_deleted_pair_by_pair(self):
        fasta = "title\r\n>a\r\nACGTA CGTAC\r\n\r\n>b\r\nacguan\r\n-tag\r\n>c\r\nTCGRACGTAC"
        self.assertEqual(self.matrix(fasta, "--distance", "hamming")[0], [0, 1, 1])
        self.assertEqual(self.matrix(fasta, "--distance", "p")[1], [1 / 8, 0, 2 / 7])
        self.assertAlmostEqual(self.matrix(fasta)[0][1], 0.1367411676)
        long = ">a\n" + "ACGT" * 300 + "\n>b\n" + "ACGA" * 299 + "NNNN"
        self.assertEqual(self.matrix(long, "--distance", "hamming")[0][1], 299)
        self.assertEqual(self.matrix(">a\nMEFLPQX\n>b\nMEYLPKW", "--distance", "p")[0][1], 2 / 6)

    def test_words_are_compared_by_letters_over_shared_meanings(self):
        words = (
            "L\tM\tF\nx\t1\tkitten\ny\t1\tSitting\nx\t2\tná\ny\t2\tna\ny\t2\tother\nx\t3\tsolo\n"
        )
        found = self.matrix(words, "--language", "L", "--meaning", "M", "--form", "F")
        self.assertAlmostEqual(found[0][1], (3 / 7 + 1 / 2) / 2)

    def test_mutations_give_a_tree_for_each_patient_in_either_layout(self):
        for table in (LONG, WIDE):
            self.assertEqual(
                rows(self.output("build", "-", "--from", "mutations", input=table))[1:],
                [
                    ["p1", "p1", "(normal:1,primary:1,relapse:2);"],
                    ["p2", "p2", "(normal:0,primary:1,relapse:1);"],
                ],
            )

    def test_case_accents_and_synonyms_are_understood_in_other_alphabets(self):
        def distance(a, b, *words):
            table = f"language\tmeaning\tform\nЯ\t1\t{a}\nb\t1\t{b}\nя\t2\tN/A\nb\t2\tx\n"
            return self.matrix(table, "--from", "words", *words)[0][1]

        for word in ("ёлка", "λόγος", "việt", "żółć", "țară"):
            self.assertEqual(distance(word, unicodedata.normalize("NFD", word.upper())), 0)
        self.assertEqual(distance("cafe", "cafe\u0301"), 1 / 4)
        self.assertEqual(distance("hound, dog", "cur/dog"), 0)
        self.assertEqual(distance("aN", "an", "--keep-case"), 1 / 2)
        table = "language,meaning,form\na,1,aN\nb,1,an\n"
        self.assertIn("--keep-case", self.call("build", "-", "--from", "words", input=table).stderr)

    def test_tables_of_mutations_as_people_keep_them_give_the_same_distances(self):
        maf = "#version 2.4\nChromosome\tStart_Position\tTumor_Sample_Barcode\tt_alt_count\n"
        for table in (
            "sample,gene,mutation\nA,KRAS,G12D\nA,TP53,R1X\nB,NRAS,G12D\nB,tp53,r1x\nB,NA,NA\n",
            "sample,variant,AF\np_Normal,a,0\nA,a,.5\nA,b,.5\nA,c,0\nB,b,.5\nB,c,.5\n",
            maf + "1\t5\tA\t.\n1\t6\tA\t\n1\t6\tB\t.\n1\t7\tB\t.\n",
            "mutation,A,B,Total\na,1,0,1\nb,1,1,2\nc,0,1,1\nTotal,2,2,4\n",
            "A,B\n1,0\n1,1\n0,1\n",
        ):
            found = self.matrix(table, "--from", "mutations", "--min-value", 0)
            self.assertEqual(found, [[0, 2, 2], [2, 0, 2], [2, 2, 0]], table)

    def test_a_mutation_is_one_however_its_accents_are_encoded(self):
        table = "sample,mutation\nr1,d\u00e9l\nr2,{}\nr2,m\n"
        found = [
            self.matrix(table.format(name), "--from", "mutations")
            for name in ("d\u00e9l", "de\u0301l")
        ]
        self.assertEqual(found[0], found[1])

    def test_mutations_that_would_be_misread_are_refused(self):
        for table, words, message in (
            ("sample,chr,begin\nA,1,5\nB,1,6\n", ("--from", "mutations"), "choose with --mutation"),
            ("sample,mutation\nA,a\nB,b\n", ("--min-value", 0.1), "name it with --value"),
            ("mutation,A,B\na,1,0\n", ("--value", "A"), "name it with --sample"),
            ("mutation,A,A\na,1,0\n", ("--from", "mutations"), "two columns are headed 'A'"),
            (LONG, (), "--from mutations"),
        ):
            self.assertIn(message, self.refusal("build", self.write("x", table), *words))

    def test_a_patient_with_one_sample_is_skipped_and_small_trees_are_not_judged(self):
        done = self.call("build", "-", "--no-normal", input=LONG + "p3,primary,m1,0.3\n")
        self.assertEqual([row[0] for row in rows(done.stdout)[1:]], ["p1", "p2"])
        self.assertIn("one sample have no tree: p3", done.stderr)
        self.assertNotIn("Atteson", done.stderr)

    def test_a_peptide_needs_no_letter_that_nucleotides_lack(self):
        self.assertEqual(self.matrix(">a\nMKVDAST\n>b\nMRVDASS", "--distance", "p")[0][1], 2 / 7)

    def test_replicates_are_ready_for_explore_and_favour_no_tied_clade(self):
        self.write("a.fa", "".join(f">{name}\nAAAAAAAACG\n" for name in "abcd"))
        self.call("build", "a.fa", "--bootstrap", 300, "-o", "b.nwk")
        self.assertEqual(
            self.read("b.nwk"), self.output("build", "a.fa", "--bootstrap", 300, "-T", 1)
        )
        self.assertIn("3 distinct topologies", self.output("explore", "b.nwk", "-m", "rf"))
        self.assertRegex(self.output("build", "a.fa", "--support", 300), r"\)0\.[23]\d*:")

    def test_bad_input_names_the_place(self):
        for text, message in (
            (">a\nACGT\n>b\nACG\n>c\nACGT\n", "line 3: 'b' has 3 sites, but 'a' has 4"),
            (">a b\nACGT\n>a_b\nACGT\n", "line 3: the name 'a_b' is on line 1 too"),
            (">a\nAC--\n>b\n--GT\n", "line 3: 'b' and 'a' have no site"),
            (">a\nAAAA\n>b\nCCCC\n", "too much for Jukes-Cantor"),
            (">a\nACGT\n>b\n..GT\n", "line 4: '.' at site 1"),
            ("2\na 0 1\na 1 0\n", "line 3: the name 'a' is on line 2 too"),
            ("2\na 0 1e308\nb 1e308 0\n", "over 1e100 apart"),
            ("2\na 0 1 4\nb 1 0\n", "line 2: the row of 'a"),
        ):
            self.assertIn(message, self.refusal("build", self.write("x", text)))

    @unittest.skipUnless(WOODMOUSE.exists(), "the public data are not here")
    def test_woodmouse_has_the_lengths_of_ape_and_phangorn(self):
        for method, length in (("nj", 0.06768343983747), ("upgma", 0.06869317193536)):
            text = self.output("build", WOODMOUSE, "--method", method)
            found = sum(float(part.split(",")[0].split(")")[0]) for part in text.split(":")[1:])
            self.assertAlmostEqual(found, length, 10)


if __name__ == "__main__":
    unittest.main()
