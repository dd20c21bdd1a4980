import itertools
import json
import random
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
        trees = {self.output(*words, "--seed", i, input="3\na\nb 2\nc 4 2\n") for i in range(12)}
        self.assertEqual(len(trees), 2)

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
                    ["p1", "p1", "(normal:0,(primary:1,relapse:2):1);"],
                    ["p2", "p2", "(normal:0,(primary:1,relapse:1):0);"],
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
            "sample,mutation\nA,a\nA.,b\nB,b\n\uff22,c\n",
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
            ("mutation,ref_counts,var_counts\na,9,5\n", ("--from", "mutations"), "counts reads"),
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
        # Every site ties a+b with a+c, since the distances run round a square.
        self.write("a.fa", ">a\nAAAA\n>b\nAACC\n>c\nCCAA\n>d\nCCCC\n")
        words = ("build", "a.fa", "--distance", "hamming")
        self.call(*words, "--bootstrap", 300, "-o", "b.nwk")
        self.assertEqual(self.read("b.nwk"), self.output(*words, "--bootstrap", 300, "-T", 1))
        self.call("explore", "b.nwk", "-m", "rf")
        self.assertEqual(json.loads(self.read("treeatlas.json"))["unique_topologies"], 2)
        self.assertRegex(self.output(*words, "--support", 1000), r"\)0\.(4[5-9]|5([0-4]\d*)?)\d*:")

    def test_edges_of_no_length_become_polytomies(self):
        same = "".join(f">{name}\nAAAAAAAACG\n" for name in "abcde")
        for words in ((), ("--method", "upgma"), ("--support", 5), ("--bootstrap", 1)):
            self.assertEqual(self.output("build", "-", *words, input=same).count("("), 1)
        # Sums of tenths are rounded, so the star's inner edges come out near 0 and not at it.
        arms = [0.1, 0.2, 0.3, 0.7, 1.1, 1.3, 0.6]
        star = "".join(f"t{i},t{j},{arms[i] + arms[j]}\n" for i in range(7) for j in range(i))
        done = self.call("build", "-", input=star)
        self.assertEqual(done.stdout.count("("), 1)
        self.assertIn("has a polytomy", done.stderr)
        even = "".join(f"t{i},t{j},0.1\n" for i in range(9) for j in range(i))
        self.assertEqual(self.output("build", "-", "--method", "upgma", input=even).count("("), 1)
        short = "4\na\nb 2\nc 2.00000001 2.00000001\nd 2.00000001 2.00000001 2\n"
        self.assertEqual(self.output("build", "-", input=short).count("("), 2)

    def test_the_order_of_rows_changes_no_tree(self):
        draw = random.Random(1)
        names = [f"t{i}" for i in range(9)]
        pairs = [f"{a},{b},{draw.randint(2, 4)}\n" for a, b in itertools.combinations(names, 2)]
        fasta = [f">{name}\n{''.join(draw.choices('AC', k=8))}\n" for name in names]
        cells = list(itertools.product(names, range(12)))
        forms = [f"{name},m{i},{''.join(draw.choices('ab', k=3))}\n" for name, i in cells]
        calls = [f"p{i % 2},{name},m{i}\n" for name, i in cells if draw.random() < 0.5]
        wide = [f"m{i},{','.join(draw.choices('01', k=9))}\n" for i in range(9)]
        support = ("--support", 20)
        for header, lines, words in (
            ("", pairs, ()),
            ("", fasta, ("--distance", "p", *support)),
            ("language,meaning,form\n", forms, ("--from", "words", *support)),
            ("patient,sample,mutation\n", calls, ("--from", "mutations", *support)),
            (f"mutation,{','.join(names)}\n", wide, ("--from", "mutations", *support)),
        ):
            for method in ("nj", "upgma"):
                trees = set()
                for _ in range(4):
                    text = header + "".join(draw.sample(lines, len(lines)))
                    found = self.output("build", "-", "--method", method, *words, input=text)
                    trees.add(frozenset(found.splitlines()))
                self.assertEqual(len(trees), 1, (header, method))

    def test_a_populations_frequency_is_no_evidence(self):
        calls = "a,P,40,\na,R,44,\nb,P,30,\nc,R,25,\nd,R,21,\ne,P,33,0.0002\ne,R,35,0.0002\n"
        for header in (
            "mutation,Tumor_Sample_Barcode,t_alt_count,AF\n",
            "mutation,Tumor_Sample_Barcode,other,AF\n",
            "mutation,sample,other,AF\n",
            "mutation,sample,t_alt_count,gnomAD_AF\n",
        ):
            found = self.matrix(header + calls, "--from", "mutations")
            self.assertEqual(found, [[0, 3, 4], [3, 0, 3], [4, 3, 0]], header)
        wide = "mutation,A,B,gnomAD_AF,AF\na,1,0,0.1,0.1\nb,1,1,0,0\n"
        self.assertEqual(len(self.matrix(wide, "--from", "mutations")), 3)

    def test_presence_takes_three_reads(self):
        reads = {"A": (40, 2, 3, 0), "B": (30, 25, 1, 0)}

        def table(header, cells):
            lines = [f"{s},m{i},{cells(n)}\n" for s in reads for i, n in enumerate(reads[s])]
            return f"sample,mutation,{header}\n" + "".join(lines)

        for text in (
            table("REF_COUNT,VAR_COUNT,DEPTH,CCF_PHYLO", lambda n: f"{100 - n},{n},100,{n / 50}"),
            table("ref_counts,alt_counts", lambda n: f"{100 - n},{n}"),
            table("Alt_allele_depth,VAF", lambda n: f"{n},{n / 100}"),
            table("VAF,depth", lambda n: f"{n / 100},100"),
            table("VAF,depth", lambda n: f"{n},100"),
        ):
            self.assertEqual(self.matrix(text, "--from", "mutations")[1], [2, 0, 2], text)
            self.assertEqual(self.matrix(text, "--min-reads", 1)[1], [3, 0, 0], text)
            said = self.call("build", "-", "--from", "mutations", input=text).stderr
            self.assertIn("is 3 or more (--min-reads)", said)
        fractions = table("CCF_OBS", lambda n: n // 10 / 4)
        self.assertEqual(self.matrix(fractions, "--from", "mutations")[1], [1, 0, 1])
        unusual = self.write("x", table("NV", str))
        self.assertIn("--value among NV", self.refusal("build", unusual, "--from", "mutations"))
        self.assertEqual(self.matrix(self.read("x"), "--reads", "NV")[1], [2, 0, 2])

    def test_a_mafs_call_without_counts_is_present(self):
        maf = "mutation,Tumor_Sample_Barcode,t_alt_count\na,A,9\nb,A,\nc,A,-1\nd,A,2\na,B,8\n"
        self.assertEqual(self.matrix(maf, "--from", "mutations")[1], [3, 0, 2])

    def test_calls_that_are_nearly_all_unknown_give_no_tree(self):
        unknown = "".join(f"p3,{s},m{i},NA\n" for s in "AB" for i in range(5)) + "p3,A,x,0.4\n"
        self.write("x", "patient,sample,mutation,vaf\n" + unknown)
        self.assertIn("10 of the 11 calls", self.refusal("build", "x", "--from", "mutations"))
        done = self.call("build", "-", "--from", "mutations", input=LONG + unknown)
        self.assertEqual([row[0] for row in rows(done.stdout)[1:]], ["p1", "p2"])
        self.assertIn("nearly all unknown have no tree: p3", done.stderr)

    def test_every_format_of_alignment_gives_the_same_distances(self):
        a, b, c = "ACGTACGTACGT", "ACGTACGTAC-A", "TCGTACGAACGA"
        ends = f"{a[8:]}\n{b[8:]}\n{c[8:]}"
        nexus = "#NEXUS\nbegin data; dimensions ntax=3 nchar=12; format {}; matrix\n{};end;"
        for text in (
            f"3 12\nAsh_tree {a}\nBirch_tree {b}\nCedar {c}\n",
            f" 3 12\r\nAsh tree  {a}\r\nBirch tree{b}\r\nCedar     {c}",
            f"3 12\nAsh tree  {a}\nBirch tree  {b}\nCedar  {c}\n",
            f"3 12\nAsh_tree\n{a}\nBirch_tree\n{b}\nCedar\n{c}\n",
            f"3 12\nAsh_tree {a[:8]}\n{a[8:]}\nBirch_tree {b[:8]}\n{b[8:]}\nCedar {c}\n",
            f"3 12 I\nAsh_tree {a[:8]}\nBirch_tree {b[:8]}\nCedar {c[:8]}\n\n{ends}",
            f"3 12\nAsh tree  {a[:8]}\nBirch tree{b[:8]}\nCedar     {c[:8]}\n{ends}",
            f"3 12\nAsh_tree {a}\nBirch_tree ..........-A\nCedar T......A...A\n",
            nexus.format("", f"'Ash tree' {a} [one;\n] Birch_tree {b[:5]}\n{b[5:]}\nCedar {c}"),
            nexus.format(
                "interleave matchchar=. missing=z",
                f"Ash_tree {a[:8]}\nBirch_tree ........\nCedar T......A\n\n"
                f"'Ash tree' {a[8:]}\nBirch_tree ..ZA\nCedar ...A\n",
            ),
            "#nexus\nBEGIN TAXA; DIMENSIONS NTAX=3; END; BEGIN CHARACTERS; DIMENSIONS NCHAR = 12;"
            f"FORMAT INTERLEAVE=NO;MATRIX Ash_tree {a} Birch_tree {b[:10]}{{A C}}A Cedar {c}; END;",
            f"CLUSTAL W (1.83)\n\nAsh_tree {a[:8]} 8\nBirch_tree {b[:8]} 8\nCedar {c[:8]} 8\n"
            f"   ***:.\n\nAsh_tree {a[8:]} 12\nBirch_tree {b[8:]} 11\nCedar {c[8:]} 12\n",
        ):
            table = rows(self.output("build", "-", "--distances", "--distance=hamming", input=text))
            self.assertEqual(
                [[cell.replace("_", " ") for cell in row] for row in table[1:]],
                [["Ash tree", *"013"], ["Birch tree", *"102"], ["Cedar", *"320"]],
                text,
            )

    def test_a_strict_name_has_ten_letters_or_ten_bytes(self):
        for name in ("Zo\u00eb's tree", "Zo\u00eb's elm"):
            text = f"2 4\n{name}ACGT\nBirch     ACGA\n"
            self.assertEqual(rows(self.output("build", "-", "--distances", input=text))[1][0], name)

    def test_states_that_are_digits_or_letters_are_told_from_distances(self):
        for text in (
            "3 3\na 000\nb 100\nc 111\n",
            "3 3\na 0 1 3\nb 1 0 2\nc 3 2 0\n",
            "#NEXUS begin data; dimensions nchar=3; format datatype=standard symbols='ab';"
            "matrix a aaa b baa c bbb; end;",
        ):
            words = () if " 0 " in text else ("--distance", "hamming")
            self.assertEqual(self.matrix(text, *words)[0], [0, 1, 3], text)

    def test_dots_that_pad_insertions_are_gaps_in_any_order(self):
        records = (">Ash\nMKL..VEFQW\n", ">Birch\nMKLpaIEFQW\n", ">Cedar\nMRL..IEFQ-\n")
        for order in itertools.permutations(range(3)):
            found = self.matrix("".join(records[i] for i in order), "--distance", "hamming")
            self.assertEqual([found[order.index(0)][order.index(i)] for i in range(3)], [0, 1, 2])

    def test_mash_distances_are_in_the_third_of_five_columns(self):
        pairs = ("A\tB\t0.1", "A\tC\t0.3", "A\t7\t0.4", "B\tC\t0.3", "B\t7\t0.4", "C\t7\t0.2")
        text = "A\tA\t0\t0\t1000/1000\n" + "".join(f"{pair}\t1e-9\t40/1000\n" for pair in pairs)
        self.assertEqual(self.matrix(text)[0], [0, 0.1, 0.3, 0.4])
        found = json.loads(self.output("build", "-", "--json", input=text))
        self.assertAlmostEqual(found["atteson"][0]["shortest_edge"], 0.2)

    def test_identities_are_refused_until_they_are_declared(self):
        for text in (
            "3\na\nb 99\nc 80 81\n",
            "3\na\nb 0.99\nc 0.8 0.81\n",
            "3\na 100\nb 99 100\nc 80 81 100\n",
            ",a,b,c\na,1,0.99,0.8\nb,0.99,1,0.81\nc,0.8,0.81,1\n",
            "a,b,99\na,c,80\nb,c,81\n",
        ):
            self.assertIn("--values identities", self.refusal("build", self.write("x", text)))
            found = self.matrix(text, "--values", "identities")[0]
            self.assertEqual([round(value, 9) for value in found], [0, 0.01, 0.2])
        self.assertIn("identities", self.refusal("build", self.write("x", "3\na\nb 95\nc 20 21\n")))
        self.assertEqual(self.matrix("3\na\nb 99\nc 80 81\n", "--values", "distances")[0][1], 99)
        self.assertEqual(self.matrix("3\na 0\nb 99 0\nc 80 81 0\n")[0][1], 99)

    def test_bad_input_names_the_place(self):
        for text, message in (
            (">a\nACGT\n>b\nACG\n>c\nACGT\n", "line 3: 'b' has 3 sites, but 'a' has 4"),
            (">a b\nACGT\n>a_b\nACGT\n", "line 3: the name 'a_b' is on line 1 too"),
            (">a\nAC--\n>b\n--GT\n", "line 3: 'b' and 'a' have no site"),
            (">a\nAAAA\n>b\nCCCC\n", "too much for Jukes-Cantor"),
            (">a\nACGT\n>b\n..GT\n", "line 4: '.' at site 1"),
            ("3 4\na ACGT\nb ACG\nc ACGT\n", "line 3: 'b' has 3 sites, but the file announces 4"),
            ("3 4\na ACGT\nb ACGT\n", "line 1: the count is 3, but 2 sequences follow"),
            ("2 4\na ACGT\nb ACGT\n2 4\n", "line 4: this comes after the 2 sequences"),
            ("#NEXUS begin data; dimensions nchar=4; matrix\na ACG\nbb ACGT;", "line 2: the row"),
            ("#NEXUS begin data; format transpose; matrix 1 AC;", "is transposed"),
            ("#NEXUS begin trees; tree a = (a,b);", "no DATA or CHARACTERS block"),
            ("CLUSTAL\n\na AC\nb AC\na AG\n", "line 5: the name 'a' is on line 3 too"),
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
