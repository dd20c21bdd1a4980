"""What a function says of itself, to a reader, to a type checker and in its errors."""

import contextlib
import inspect
import json
import logging
import re
import subprocess
import sys
import typing

import treeatlas as ta
from program import WASPS, ProgramTest

logging.getLogger("treeatlas").setLevel(logging.ERROR)

PAIR = ["((a:1,b:1):1,c:1,(d:1,e:1):1);", "((a:1,c:1):1,b:1,(d:1,e:1):1);"]
ANSWERS = {
    "ta.dist(pair)": ta.Distances,
    "ta.dist(pair, matching=False)": ta.Distances,
    "ta.dist(pair, matching=True)": ta.Table,
    "ta.dist(pair, matching=True, output='m.tsv')": ta.Table,
    "ta.dist(pair, against=pair, relabel=9)": ta.Table,
    "ta.dist(pair, metric='bhv', geodesic=2)": ta.Trees,
    "ta.dist(pair, metric='projective', bounds=True)": ta.Table,
    "ta.dist(pair, metric='projective', epsilon_net=200)": ta.Table,
    "ta.dist(pair, metric='projective', epsilon_net=200, write_net=True)": ta.Result,
    "ta.dist(pair, output='d.tsv')": type(None),
    "ta.build({'a': 'AAAC', 'b': 'AACC', 'c': 'AAAA'})": ta.Result,
    "ta.build({'a': 'AAAC', 'b': 'AACC', 'c': 'AAAA'}, distances=True)": ta.Distances,
    "ta.simulate('coalescent', leaves=5)": ta.Trees,
    "ta.simulate('wright-fisher', leaves=5, mu=9, distances=True)": ta.Distances,
    "ta.subtrees.cut(pair, k=4)": ta.Trees,
    "ta.subtrees.cut(pair, k=4, table=True)": ta.Table,
}


class Signatures(ProgramTest):
    def test_defaults_and_types_are_real(self):
        parameters = inspect.signature(ta.map).parameters
        defaults = {"method": "pcoa", "thin": 1, "perplexity": 30.0, "rooted": False}
        self.assertEqual({name: parameters[name].default for name in defaults}, defaults)
        self.assertIsNone(parameters["burnin"].default)
        hints = typing.get_type_hints(ta.map)
        self.assertEqual((hints["thin"], hints["return"]), (int, ta.Result))
        self.assertIn("sammon", typing.get_args(hints["method"]))
        self.assertIn('treeatlas.map("genes.nwk", output="coordinates.tsv")', ta.map.__doc__)

    def test_a_default_that_is_typed_out_is_still_checked(self):
        with self.assertRaisesRegex(ta.InputError, '`perplexity` is for `method="tsne"`'):
            ta.map(PAIR, perplexity=30)

    def test_the_type_checker_knows_what_each_call_returns(self):
        lines = ["from typing import assert_type", "import treeatlas as ta", f"pair = {PAIR}"]
        for call, kind in ANSWERS.items():
            name = "None" if kind is type(None) else f"ta.{kind.__name__}"
            lines.append(f"assert_type({call}, {name})")
            with self.subTest(call), contextlib.chdir(self.folder):
                self.assertIsInstance(eval(call, {"ta": ta, "pair": PAIR}), kind)
        lines += ["ta.dist(pair, metric='cod')  # type: ignore[call-overload]"]
        self.write("calls.py", "\n".join(lines))
        command = [sys.executable, "-m", "mypy", "--strict", "calls.py"]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stdout)


class Errors(ProgramTest):
    def message(self, function, *inputs, **options):
        with self.assertRaises(ta.InputError) as caught:
            function(*inputs, **options)
        return str(caught.exception)

    def test_each_option_with_a_number_goes_by_its_keyword(self):
        for command in json.loads(self.output("--describe"))["commands"]:
            function = getattr(ta, command["name"].split()[0])
            function = getattr(function, command["name"].split()[-1], function)
            parameters = inspect.signature(function).parameters
            first = ["coalescent" if function is ta.simulate else PAIR[0]]
            takes_input = next(iter(parameters.values())).default is inspect.Parameter.empty
            for name, parameter in parameters.items():
                if parameter.annotation in (int, float, int | None, float | None):
                    with self.subTest(command=command["name"], name=name):
                        text = self.message(function, *first * takes_input, **{name: "many"})
                        self.assertIn(f"`{name}`", text)
                        self.assertNotIn("--", text)

    def test_a_remedy_is_written_as_in_a_call(self):
        self.assertIn('`positions="1,2"`', self.message(ta.dist, PAIR * 2, matching=True))
        self.assertIn("as in `k=4`", self.message(ta.subtrees.cut, PAIR))
        self.assertIn("`thin` takes one value", self.message(ta.dist, PAIR, thin=[1, 2]))
        with self.assertLogs("treeatlas") as logged:
            ta.summarize(WASPS[0])
        self.assertIn("`burnin` changes that", logged.output[0])

    def test_the_users_own_text_stays_as_it_is(self):
        for name in ("--thin", "my --thin one", "-o", "runs' --seed"):
            quoted = "'" + name.replace("'", "''") + "'"
            path = self.folder / self.write(f"{name}.nwk", "((a,b),c,d);\n((a,b),c,e);\n")
            lacking = f"((a,b),c,d);\n((a,b),c,{quoted});\n"
            named = f"#NEXUS\nbegin trees;\ntree x=((a,b),c,d);\ntree {quoted}=((a,b),c,e);\nend;"
            for trees in (path, lacking, named, {name: path}):
                with self.subTest(name=name, trees=trees):
                    text = self.message(ta.dist, trees)
                    self.assertIn(name, text)
                    self.assertEqual(re.findall("`.*?`", text), ["`shared_taxa=True`"])
            text = self.message(ta.dist, PAIR, drop_taxa=name + "!")
            self.assertEqual((name in text, re.findall("`.*?`", text)), (True, ["`drop_taxa`"]))
