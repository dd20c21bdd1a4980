import json
import unittest

from program import ProgramTest, rows


class Audit(ProgramTest):
    def test_table_and_json_hold_the_same_scores(self):
        words = ["audit", "-m", "rf,cid", "--tests", "leaves-moved"]
        table = rows(self.output(*words))
        self.assertEqual(
            [row[:3] for row in table[1:]],
            [
                ["leaves-moved", "rf", "289"],
                ["leaves-moved", "cid", "0"],
                ["overall", "cid", "1"],
                ["overall", "rf", "2"],
            ],
        )
        found = json.loads(self.output(*words, "--json"))
        self.assertEqual(list(found["scores"]), table[0])
        self.assertEqual(found["scores"]["score"], [289, 0])
        self.assertEqual(found["scores"]["standard_error"], [None, None])
        self.assertEqual(found["ranking"]["metric"], ["cid", "rf"])

    def test_the_bullseye_says_how_it_infers_trees(self):
        done = self.call("audit", "--tests", "bullseye-miscoded", "--scale", "0.01")
        self.assertIn("neighbour joining", done.stderr)

    def test_refuses_an_unlabelled_metric(self):
        self.assertIn("ignores the names", self.refusal("audit", "-m", "genealogy"))


if __name__ == "__main__":
    unittest.main()
