import json
import unittest

from program import ProgramTest


class Consensus(ProgramTest):
    def test_says_that_taxa_differ_and_asks_about_spelling(self):
        trees = self.write("t.nwk", "((A,B),(C,D),E); ((A,B),(C,D),e);")
        done = self.call("summarize", trees, "--json")
        caveats = json.loads(done.stdout)["caveats"]
        self.assertEqual(done.stderr, "".join(f"treeatlas: {line}\n" for line in caveats))
        self.assertIn("taxa differ", caveats[0])
        self.assertIn("two taxa on each side", caveats[1])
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


if __name__ == "__main__":
    unittest.main()
