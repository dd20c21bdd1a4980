import itertools
import json
import math
import random
import statistics
import unittest

from program import ROOT, ProgramTest, rows

PAIR = "(((a:1,b:1):1,c:1):2,d:1,(e:1,f:1):3);\n(((b:1,c:1):4,d:1):2,e:1,(a:1,f:1):1);\n"
EXAMPLE = ROOT / "examples" / "seasons.fasta"


def fasta(sequences):
    return "".join(f">{name}\n{sequence}\n" for name, sequence in sequences.items())


def example():
    lines = EXAMPLE.read_text(encoding="utf-8").split()
    return {name[1:]: sequence for name, sequence in zip(lines[::2], lines[1::2], strict=True)}


def mutated(sequence, count, draw):
    letters = list(sequence)
    for site in draw.sample(range(len(letters)), count):
        letters[site] = draw.choice("ACGT".replace(letters[site], ""))
    return "".join(letters)


def triplet_variance(seasons):
    def edges(trio):
        ab, ac, bc = (sum(map(str.__ne__, *two)) for two in itertools.combinations(trio, 2))
        return (ab + ac - bc) / 2, (ab + bc - ac) / 2, (ac + bc - ab) / 2

    cloud = map(edges, itertools.product(*seasons))
    return sum(map(statistics.pvariance, zip(*cloud, strict=True)))


def two_groups(count):
    draw = random.Random(1)
    shapes = {"x": "((a:%f,b:1):1,c:1,(d:1,e:%f):2);", "y": "((a:%f,c:1):1,e:1,(d:1,b:%f):2);"}
    return {
        group: "".join(shape % (draw.random(), draw.random()) + "\n" for _ in range(count))
        for group, shape in shapes.items()
    }


class Subtrees(ProgramTest):
    def json(self, *words):
        return json.loads(self.output("subtrees", *words, "--json"))

    def test_restriction_gives_the_reference_tree(self):
        lines = self.output("subtrees", self.write("r.nwk", PAIR), "--leaves", "a,c,e,f").split()
        self.assertEqual(lines[0], "((a:2,c:1):5,e:1,f:1);")
        self.assertEqual(len(self.output("subtrees", "r.nwk", "-k", 4).split()), 30)
        self.assertEqual(len(self.output("subtrees", "-k", 4, "--windows", "r.nwk").split()), 6)

    def test_matching_distances_are_the_reference_values(self):
        found = self.json("match", self.write("r.nwk", PAIR), "-k", "4-6", "--unlabelled")["pairs"]
        self.assertAlmostEqual(found["labelled"][0], 9.433981132, places=8)
        self.assertAlmostEqual(found["unlabelled"][0], 8.544003745, places=8)
        self.assertEqual((found["subtrees"], found["merged"]), ([15, 6, 1], [3, 2, 1]))
        for column in ("whole", "mean", "labelled", "unlabelled", "bound"):
            self.assertAlmostEqual(found[column][2], 7.549834435, places=8)

    def test_the_stability_bound_is_reached_at_any_scale(self):
        for unit in (1, 0.001):
            ladder = "(((a:{0},b:1):{0},c:1):{0},d:1,e:1);\n"
            self.write("t.nwk", ladder.format(unit) + ladder.format(2 * unit))
            found = self.json("match", "t.nwk", "-k", 3)["pairs"]
            self.assertAlmostEqual(found["whole"][0] / unit, math.sqrt(3))
            # Summing three edges stretches the distance.
            self.assertAlmostEqual(found["labelled"][0] / unit, 3)
            self.assertAlmostEqual(found["bound"][0] / unit, 3)

    def test_windows_follow_dates_and_make_a_curve(self):
        self.write("t.nwk", "((d_2001:1,c_2002:2):1,b_2003:3,a_2004:5);")
        words = ("t.nwk", "-k", 3, "--dates", "names")
        curve = self.json("curve", *words, "--steps", 2)["curves"]
        self.assertEqual(curve["window"], ["d_2001 to b_2003", "NA", "c_2002 to a_2004"])
        # The windows are (1, 2, 4) and (3, 3, 5).
        self.assertAlmostEqual(curve["length_so_far"][1], math.sqrt(6) / 2)
        cloud = self.json("mean", "t.nwk", "-k", 3, "--date-field", "_:-1", "--windows")["clouds"]
        self.assertAlmostEqual(cloud["variance"][0], 1.5)
        self.assertEqual(cloud["mean"], [curve["newick"][1]])

    def test_child_order_and_threads_change_nothing(self):
        self.write("1.nwk", "(((t1:1,t10:2):1,t3:1):2,t4:3,(t2:1,t6:4):3);")
        self.write("2.nwk", "((t6:4,t2:1):3,(t3:1,(t10:2,t1:1):1):2,t4:3);")
        first, second = (
            self.json("mean", f"{i}.nwk", "-k", 4, "-n", 5000, "-T", i)["clouds"] for i in (1, 2)
        )
        self.assertAlmostEqual(first["variance"][0], second["variance"][0], places=10)

    def test_clouds_cluster_and_vote_by_group(self):
        files = [self.write(f"{name}.nwk", text) for name, text in two_groups(6).items()]
        for more in ([], ["--unlabelled"]):
            found = self.json("cluster", *files, "-k", 4, *more)
            self.assertEqual(found["clusters"]["cluster"], [1] * 6 + [2] * 6)
        self.write("new.nwk", two_groups(1)["y"])
        found = self.json("classify", *files, "-k", 4, "--predict", "new.nwk")
        self.assertEqual((found["accuracy"], found["predictions"]["predicted"]), (1, ["y.nwk"]))

    def test_a_held_out_tree_does_not_vote_for_itself(self):
        self.write("x.nwk", "(a:1,b:1,c:1);\n(a:3,b:1,c:1);\n")
        self.write("y.nwk", "(a:2,b:1,c:1);\n(a:4,b:1,c:1);\n")
        found = self.json("classify", "x.nwk", "y.nwk", "-k", 3, "--neighbours", 1)
        self.assertEqual(found["accuracy"], 0)
        refusal = self.refusal("subtrees", "classify", "x.nwk", "y.nwk", "-k", 3, "--neighbours", 9)
        self.assertIn("--neighbours 9 is too many", refusal)

    def test_window_variances_are_the_summed_variances_of_the_edges(self):
        seasons = {}
        for name, sequence in example().items():
            seasons.setdefault(name.split("_")[1][:4], []).append(sequence)
        pools = [seasons[year] for year in sorted(seasons)]
        found = self.json("seasons", EXAMPLE)["clouds"]
        drawn = self.json("seasons", EXAMPLE, "-n", 3000)["clouds"]
        self.assertEqual(len(found["variance"]), len(pools) - 2)
        for i, variance in enumerate(found["variance"]):
            self.assertAlmostEqual(variance, triplet_variance(pools[i : i + 3]))
            self.assertAlmostEqual(drawn["variance"][i] / variance, 1, delta=0.1)
        self.assertEqual(
            self.json("curve", "--alignment", EXAMPLE)["curves"]["newick"], found["mean"]
        )
        clusters = self.json("cluster", "--alignment", EXAMPLE, "-n", 30)["clusters"]
        self.assertEqual(clusters["cloud"], found["cloud"])

    def test_a_table_of_dates_gives_what_the_names_do(self):
        dates = {name.split("_")[0]: name.split("_")[1].split("-") for name in example()}
        self.write("a.fasta", fasta(dict(zip(dates, example().values(), strict=True))))
        body = "".join(f"{d}.{m}.{y};{name.upper()}\n" for name, (y, m, d) in dates.items())
        self.write("d.csv", "Samples\n\nCollection_Date;strain\n" + body)
        self.assertEqual(
            self.output("subtrees", "seasons", "a.fasta", "--dates", "d.csv"),
            self.output("subtrees", "seasons", EXAMPLE),
        )

    def test_the_regression_recovers_a_simulated_effect(self):
        draw = random.Random(3)
        trunk, seasons = "A" * 600, {}
        for year in range(1980, 2020):
            trunk, spread = mutated(trunk, 4, draw), draw.randint(1, 12)
            seasons[year] = [mutated(trunk, draw.randint(0, spread), draw) for _ in range(4)]
        named = {f"s{i}_{year}": s for year, pool in seasons.items() for i, s in enumerate(pool)}
        table = "Season\tVE\n"
        for year in range(1983, 2020):
            variance = triplet_variance([seasons[year - back] for back in (3, 2, 1)])
            table += f"{year}/{year + 1}\t{70 - 2 * variance + draw.gauss(0, 3):.1f}%\n"
        words = ("seasons", self.write("a.fasta", fasta(named)), "--outcomes")
        found = self.json(*words, self.write("ve.tsv", table))
        self.assertEqual((found["seasons"], found["clouds"]["outcome"][-1]), (37, None))
        self.assertAlmostEqual(found["slope"], -2, delta=0.2)
        self.assertAlmostEqual(found["intercept"], 70, delta=3)
        self.assertLess(found["spearman"], -0.9)
        self.assertLess(found["p_value"], 0.001)

    def test_a_window_never_spans_a_missing_season(self):
        self.write("a.fasta", fasta({f"x_{y}": "ACGT" for y in (2001, 2002, 2004, 2005, 2006)}))
        done = self.call("subtrees", "seasons", "a.fasta")
        self.assertEqual([row[0] for row in rows(done.stdout)], ["cloud", "2004-2006"])
        self.assertIn("none in 2003", done.stderr)

    def test_a_serial_number_at_the_end_of_a_name_is_not_taken_for_its_year(self):
        def tree(pattern, numbers):
            years = zip("dcba", (1999, 2001, 2003, 2005), numbers, strict=True)
            return self.write(
                "t.nwk", "((({},{}),{}),{});".format(*(pattern.format(*y) for y in years))
            )

        words = ("-k", 3, "--windows", "--dates", "names")
        for numbers in ((2045, 3895, 1950, 4000), (2045, 2046, 1950, 1951)):
            found = self.output("subtrees", tree("A/{}/7/{}_H5N1_EPI_ISL_{}", numbers), *words)
            held = [{leaf for leaf in "abcd" if f"/{leaf}/" in line} for line in found.splitlines()]
            self.assertEqual(held, [set("dcb"), set("cba")])
        for pattern, numbers in (
            ("A/{}/7/{}_{}", (2045, 2046, 1950, 1951)),
            ("{}_{}-04-26_{}", (2045, 2046, 1950, 1951)),
            ("{}_{}_{}", (2045, 3895, 1950, 4000)),
        ):
            said = self.refusal("subtrees", tree(pattern, numbers), *words)
            self.assertRegex(said, "may have the date 200.* and (2045|195.)")

    def test_lengths_that_the_metric_leaves_out_are_not_required(self):
        words = ("dist", "t.nwk", "-m", "bhv", "--no-pendants")
        for pair in (
            "(a,b,((c,d):0.6,(f,g):1.2):0.5);(a,b,((c,d):0.3,(f,g):0.8):0.5);",
            "(a,(b:-1,((c,d):0.6,(f,g):1.2):0.5));((b,((c,d):0.3,(f,g):0.8):0.5),a);",
        ):
            self.write("t.nwk", pair)
            self.assertAlmostEqual(float(rows(self.output(*words))[1][2]), 0.5)
            self.assertIn("edge to 'a'", self.refusal(*words[:-1]))
        self.assertIn("no length on the edge to a clade", self.refusal(*words, "--rooted"))

    def test_seasons_are_read_from_any_format_of_alignment(self):
        self.write("a.phy", "3 4\nx_2001 ACGT\nx_2002 ACGA\nx_2003 TCGA\n")
        self.assertEqual(rows(self.output("subtrees", "seasons", "a.phy"))[1][0], "2001-2003")

    def test_identical_sequences_give_a_star(self):
        self.write("a.fasta", fasta({f"x_{year}": "ACGT" for year in range(2001, 2006)}))
        self.assertEqual(self.output("subtrees", "--alignment", "a.fasta", "-k", 5).count("("), 1)

    def test_bad_input_names_the_place(self):
        self.write("r.nwk", PAIR)
        self.write("bare.nwk", "(a,b,(c,d));")
        self.write("a.fasta", fasta({"x_2001": "AC", "y_2002-02-30": "AC"}))
        self.write("b.fasta", fasta({"x_2001": "AC", "y": "AC"}))
        self.write("d.csv", "name,date\nx_2001,2001\ny,03/04/2002\n")
        for words, expected in {
            "r.nwk": "-k 4",
            "r.nwk -k 7": "7 leaves from 6",
            "r.nwk --leaves a,b,z": "r.nwk: no tree has the leaf 'z'",
            "r.nwk -k 3 --dates d.csv": "d.csv: there is no row for 'a'",
            "mean bare.nwk -k 3": "no length on the edge to 'a'",
            "seasons a.fasta": "a.fasta, line 3: the date '2002-02-30'",
            "seasons b.fasta --date-field _:2": "b.fasta, line 3: the name 'y' has only 1 part",
            "seasons b.fasta": "b.fasta, line 3: the name 'y'",
            "seasons b.fasta --dates d.csv": "d.csv, line 3: the date '03/04/2002'",
            "seasons b.fasta --dates d.csv --date-order dmy --season-start oct": "two seasons",
        }.items():
            self.assertIn(expected, self.refusal("subtrees", *words.split()))


if __name__ == "__main__":
    unittest.main()
