"""Summary trees and questions about a hypothesis, from Python."""

import logging

import treeatlas as ta
from program import DATA, ProgramTest

logging.getLogger("treeatlas").setLevel(logging.ERROR)

FOSSILS = str(DATA / "all_fossils.trees")


class Summaries(ProgramTest):
    def test_a_summary_has_its_entropy_and_its_table_of_ages(self):
        found = ta.summarize(FOSSILS, method="ccd0", burnin="0%", tip_age="Dogwood=70", nodes=True)
        self.assertEqual(found["entropy"], 0)
        self.assertEqual(found.tables["nodes"]["height"][0], 80)
        self.assertEqual(len(found.trees), 1)
        self.assertEqual(ta.summarize(FOSSILS, last_date=2009.5)["last_date"], 2009.5)

    def test_a_list_of_names_is_one_clade(self):
        found = ta.clades(FOSSILS, burnin="0%", clade=["Ash", "Cedar"], tip_age="Dogwood=70")
        (asked,) = found["asked"]
        self.assertEqual((asked["frequency"], asked["age"]["median"]), (0, 80))

    def test_a_tree_in_memory_is_put_to_the_sample(self):
        found = ta.clades(FOSSILS, tree=ta.summarize(FOSSILS).trees, topologies=True)
        self.assertTrue(found["asked_trees"][0]["credible"])
        self.assertEqual(list(found.tables), ["tree_clades", "topologies"])
