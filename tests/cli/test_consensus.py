import json
import re
import unittest

from program import ProgramTest


class Consensus(ProgramTest):
    def test_says_that_taxa_differ_and_asks_about_spelling(self):
        trees = self.write("t.nwk", "((A,B),(C,D),E); ((A,B),(C,D),e);")
        done = self.call("summarize", trees, "--json")
        caveats = json.loads(done.stdout)["caveats"]
        self.assertEqual(done.stderr, "".join(f"treeatlas: {line}\n" for line in caveats))
        self.assertIn("taxa differ", caveats[0])
        self.assertIn("decisive trees", caveats[1])
        self.assertIn("Is 'E' a misspelling of 'e'?", caveats[2])

    def test_has_no_caveats_for_the_same_taxa(self):
        done = self.call("summarize", "-", "--json", input="((A,B),(C,D),E);" * 2)
        self.assertEqual((json.loads(done.stdout)["caveats"], done.stderr), ([], ""))

    def test_refuses_trees_that_do_not_connect(self):
        for other in ("((E,F),(G,H));", "((A,F),(G,H));"):
            trees = self.write("t.nwk", "((A,B),(C,D));" + other)
            self.assertIn("tree 2 shares under 2 taxa", self.refusal("summarize", trees))

    def test_trees_may_connect_through_others(self):
        self.call("summarize", "-", input="((A,B),(C,D)); ((E,F),(G,H)); ((C,D),(E,F));")

    def test_taxa_that_never_meet_hang_from_one_polytomy(self):
        trees = self.write("t.nwk", "((a,b),(x,(c,(d,e))));((a,b),(y,(c,(d,e))));" * 5)
        self.call("summarize", trees, "-o", "found.nwk")
        self.write("right.nwk", "((a,b),x,y,(c,(d,e)));")
        distances = self.output("dist", "found.nwk", "--against", "right.nwk", "-m", "rf")
        self.assertEqual(distances.split()[-1], "0")
        nexus = self.output("summarize", trees, "--format", "nexus")
        self.assertEqual(set(re.findall(r"decisive=(\d+)", nexus)), {"10"})

    def test_a_taxon_of_one_tree_goes_where_that_tree_has_it(self):
        ladder = "(a,b,(c,(d,(e,(f,(g,(h,(i,j))))))));"
        found = self.output(
            "summarize", "-", "--outgroup", "a", input=ladder * 30 + "(a,h,(i,(j,z)));"
        )
        self.assertRegex(found, r"\((j,z|z,j)\)1")

    def test_thresholds(self):
        trees = self.write("t.nwk", "((A,B),C,(D,E));" * 2 + "((A,C),B,(D,E)); ((B,C),A,(D,E));")
        for threshold, splits in (("strict", 1), ("majority", 1), ("40%", 2), ("greedy", 2)):
            found = self.output("summarize", trees, "--threshold", threshold)
            self.assertEqual(found.count("(") - 1, splits)

    def test_runs_that_disagree_get_a_tree_each(self):
        one = self.write("one.nwk", "((A,B),C,(D,E));" * 10)
        two = self.write("two.nwk", "((A,C),B,(D,E));" * 30)
        words = ("summarize", one, two, "--method", "hipstr")
        found = json.loads(self.output(*words, "--json"))
        self.assertEqual([mode["runs"] for mode in found["modes"]], [[two], [one]])
        newicks = [found["newick"], *(mode["newick"] for mode in found["modes"])]
        self.assertEqual(self.output(*words).split(), newicks)
        pooled = self.call(*words, "--pooled", "--format", "nexus")
        self.assertIn("the runs disagree", pooled.stderr)
        self.assertEqual(pooled.stdout.count("  tree "), 1)
        self.assertIn("posterior=0.75,posterior_by_run={0,1}", pooled.stdout)

    def test_refuses_what_the_trees_cannot_give(self):
        same = self.write("same.nwk", "((A,B),C,(D,E));" * 2)
        other = self.write("other.nwk", "((A,B),C,D);")
        for words, cause in (
            (("--heights", "median"), "is unrooted"),
            (("--heights", "ca", "--outgroup", "A"), "lacks branch lengths"),
            (("--heights", "keep"), "add --method mcc"),
            (("--method", "mcc", "--threshold", "0.7"), "only a consensus"),
            (("--threshold", "most"), "strict, majority, greedy"),
            ((other, "--method", "mcc"), "differs in taxa"),
        ):
            self.assertIn(cause, self.refusal("summarize", same, *words))

    def test_the_smallest_trees(self):
        for tree in ("(A:1);", "(A:1,B:1);", "[&U] (A:1,B:2);", "(A,B,C);", "((A:1,B:1):1,C:2);"):
            for method in ("consensus", "mcc", "hipstr"):
                self.assertIn("A", self.output("summarize", "-", "--method", method, input=tree))


if __name__ == "__main__":
    unittest.main()
