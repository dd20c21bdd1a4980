import unittest

from program import ProgramTest


class Supports(ProgramTest):
    def extract(self, text, *words):
        return self.call("extract", "-", *words, input=text)

    def check(self, text, words, expected):
        self.assertEqual(self.extract(text, *words.split()).stdout.strip(), expected)

    def test_supports_stay_on_their_edges_however_they_are_written(self):
        for form in ("{}", "/1/{}", "[&posterior={}]", "[&&NHX:B={}]", "[{}]", "'[pp1={};q1=1]'"):
            ab, cd, cdf = (form.format(support) for support in (20, 90, 55))
            expected = f"(C,(D,(F,((A,B){ab},E){cdf}){cd}));"
            self.check(f"((A,B){ab},((C,D){cd},F){cdf},E);", "--outgroup C", expected)

    def test_names_stay_on_their_nodes(self):
        for ab, cd, cdf, top in (
            ("anc_AB", "anc_CD", "anc_CDF", ""),
            ("Node_12", "Node_13", "Node_14", "Node_11"),
            ("8", "10", "9", "7"),
            ("A/Perth/16/2009", "x_1", "y_2", ""),
            ("[&height=1]", "[&height=2]", "[&height=3]", "[&height=4]"),
        ):
            expected = f"(C,(D,(F,((A,B){ab},E){top}){cdf}){cd});"
            self.check(f"((A,B){ab},((C,D){cd},F){cdf},E){top};", "--outgroup C", expected)

    def test_a_name_and_a_support_part_company(self):
        self.check(
            "((A,B)N2/20,((C,D)N4/90,F)N3/55,E)N1;",
            "--outgroup C",
            "(C,(D,(F,((A,B)N2/20,E)N1/55)N3/90)N4);",
        )
        self.check(
            "(A:1,B:1,(C:2,D:1):1[&&NHX:S=x:B=90]):0[&&NHX:S=y];",
            "--outgroup C",
            "(C:1,(D:1,(A:1,B:1):1[&&NHX:S=y:B=90]):1[&&NHX:S=x]);",
        )

    def test_the_old_roots_two_edges_keep_their_support_and_not_its_name(self):
        self.check(
            "((A,B)[&posterior=0.9],(C,D))top;", "--outgroup A", "(A,(B,(C,D)[&posterior=0.9]));"
        )

    def test_a_support_joined_to_a_name_counts(self):
        forms = ("{n}/{s}", "{s}/{n}", "{n}|{s}", "{n}_{s}", "{n}-{s}", "{s}_{n}", "'{s}:{n}'")
        for form in (*forms, "'{n} {s}'", "'{n}({s})'", "{n}/9.5/{s}", "/0.3/{s}", "{s}%"):
            ab, cd = form.format(n="Node2", s=91), form.format(n="Node3", s=40)
            self.check(f"((A,B){ab},(C,D){cd},E);", "--collapse-support 70", f"((A,B){ab},C,D,E);")

    def test_serial_numbers_are_no_supports(self):
        trees = self.write("t.nwk", "((A,B)Split_91,(C,D)Split_40,E);")
        self.assertIn("no support values", self.refusal("extract", trees, "--collapse-support", 70))

    def test_all_the_labels_choose_the_field(self):
        text = "((A,B)100/35.2/41.7,(C,D)40/80/75,E);"
        done = self.extract(text, "--collapse-support", 70)
        self.assertEqual(done.stdout, "((A,B)100/35.2/41.7,C,D,E);\n")
        self.assertIn("field 1 of 3", done.stderr)
        self.check(text, "--collapse-support 70 --support-field 2", "(A,B,(C,D)40/80/75,E);")
        words = ("extract", self.write("t.nwk", text), "--collapse-support", 70)
        self.assertIn("hold 3 supports", self.refusal(*words, "--support-field", 4))

    def test_trees_may_differ_in_their_fields(self):
        self.check(
            "((A,B)/0.99/91,(C,D)/0.3/40,E);((A,B)91,(C,D)40,E);",
            "--collapse-support 70",
            "((A,B)/0.99/91,C,D,E);\n((A,B)91,C,D,E);",
        )

    def test_collapsing_keeps_dates(self):
        self.check(
            "[&R] (((A:1,B:1)[&posterior=0.9]:1,C:2)[&posterior=0.4]:1,(D:1,E:1)[&posterior=1]:2);",
            "--collapse-support 0.5",
            "[&R] ((A:1,B:1)[&posterior=0.9]:2,C:3,(D:1,E:1)[&posterior=1]:2);",
        )

    def test_a_split_outgroup_roots_on_its_largest_part_or_the_first_named(self):
        done = self.extract("((F,G),(A,B),C);((F,A),(G,B),C);", "--outgroup", "F,G")
        self.assertEqual(done.stdout, "((F,G),((A,B),C));\n(F,(A,((G,B),C)));\n")
        self.assertIn("in 1 of 2 trees the outgroup is not one group", done.stderr)
        self.check("((F,A),(G,B),C);", "--outgroup G,F", "(G,(B,((F,A),C)));")
        self.check("(G,H,(B,(F,A)));", "--outgroup F,G,H", "((B,(F,A)),(G,H));")

    def test_a_tree_without_the_outgroup_is_left_out_only_where_roots_are_compared(self):
        trees = self.write("t.nwk", "(O,A,(B,(C,D)));((A,B),(C,D));(O,B,(A,(C,D)));")
        self.assertIn("[&U] ((A,B),(C,D));", self.output("extract", trees, "--outgroup", "O"))
        done = self.call("dist", trees, "--outgroup", "O", "-m", "rf", "--rooted")
        self.assertEqual(done.stdout.splitlines()[0], "tree\t1\t3")
        self.assertIn("left out 1 tree", done.stderr)


if __name__ == "__main__":
    unittest.main()
