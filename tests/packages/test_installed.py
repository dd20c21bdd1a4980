"""The wheel's command, the program's tarball and the installed library, outside the checkout."""

import os
import re
import subprocess
import sys
from pathlib import Path

import treeatlas
from program import PROGRAM, ROOT, WASPS, ProgramTest

VERDICT = "1502 trees of 32 taxa"
SYSTEM_LIBRARY = re.compile(r"/(ld-|lib(c|m|dl|rt|pthread|z|gcc_s|stdc\+\+)\.so)")


class Installed(ProgramTest):
    def shell(self, *words, status=0):
        done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout if status == 0 else done.stderr

    def assert_self_contained(self, file, folder):
        listing = self.shell("ldd", "-r", file)
        self.assertNotRegex(listing, r"undefined symbol: (?!_?Py)")
        libraries = re.findall(r"=> (\S+)", listing)
        self.assertGreater(len(libraries), 5)
        for path in libraries:
            self.assertTrue(SYSTEM_LIBRARY.search(path) or path.startswith(str(folder)), path)
        # Whichever C++ runtime the system has, only the bundled libraries use it.
        self.assertNotIn("libstdc++", self.shell("readelf", "--dynamic", file))

    def unpacked(self):
        (tarball,) = (ROOT / "build" / "packages").glob("treeatlas-*-linux-*.tar.gz")
        self.shell("tar", "-xzf", tarball)
        return self.folder / tarball.name.removesuffix(".tar.gz")

    def test_the_wheel_has_the_command_and_its_libraries(self):
        command = Path(sys.executable).with_name("treeatlas")
        self.assertIn(VERDICT, self.shell(command, "explore", *WASPS))
        self.assertIn("cannot be opened", self.shell(command, "check", "absent", status=2))
        package = Path(treeatlas.__file__).parent
        for file in (package / "bin" / "treeatlas", *package.glob("_core*.so")):
            self.assert_self_contained(file, package)

    def test_each_wheel_needs_no_more_than_its_tag_says(self):
        wheels = list((ROOT / "build" / "packages").glob("*.whl"))
        self.assertTrue(wheels)
        for wheel in wheels:
            shown = " ".join(self.shell(sys.executable, "-m", "auditwheel", "show", wheel).split())
            tag = re.search(r'following platform tag: "(manylinux_2_(\d+)_\w+)"', shown)
            self.assertIn(tag[1], wheel.name)
            if os.environ["TREEATLAS_TOOLS"] == "conda":
                self.assertLessEqual(int(tag[2]), 28)

    def test_the_conda_recipe_has_this_version(self):
        recipe = (ROOT / "packaging" / "recipe.yaml").read_text()
        self.assertIn(f"  version: {treeatlas.__version__}\n", recipe)

    def test_the_tarball_runs_where_it_is_unpacked(self):
        folder = self.unpacked()
        self.assertIn(VERDICT, self.shell(folder / "bin" / "treeatlas", "explore", *WASPS))
        self.assert_self_contained(folder / "bin" / "treeatlas", folder)
        manual = (folder / "share" / "man" / "man1" / "treeatlas.1").read_text()
        self.assertIn(".SS ranked mean", manual)
        self.assertIn("\\-\\-fail\\-unconverged", manual)

    def test_bash_completes_commands_options_and_values(self):
        script = self.unpacked() / "share" / "bash-completion" / "completions" / "treeatlas"
        ask = '. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _treeatlas; echo ${COMPREPLY[*]}'
        for line, expected in (
            ("ex", "explore extract"),
            ("ranked en", "encode enumerate"),
            ("dist a.nwk --norm", "--normalize"),
            ("dist -m bh", "bhv bhv-angle"),
            ("simulate co", "coalescent"),
            ("explore wasps", ""),
        ):
            offered = self.shell("bash", "-c", ask, script, "treeatlas", *line.split())
            self.assertEqual(offered.strip(), expected)

    def test_the_manuals_cmake_project_builds_and_runs(self):
        page = (ROOT / "docs" / "cpp.md").read_text()
        blocks = dict(re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL))
        self.write("CMakeLists.txt", blocks["cmake"])
        self.write("example.cpp", blocks["cpp"])
        self.shell("cmake", "--install", PROGRAM.parent, "--prefix", "first")
        os.rename(self.folder / "first", self.folder / "moved")
        self.shell("cmake", "-B", "out", f"-DCMAKE_PREFIX_PATH={self.folder / 'moved'}")
        self.shell("cmake", "--build", "out")
        self.assertIn(VERDICT, self.shell("out/example", *WASPS))

    def test_a_missing_library_names_the_command_that_installs_it(self):
        hidden = "-DCMAKE_DISABLE_FIND_PACKAGE_TBB=ON"
        message = self.shell("cmake", "-S", ROOT, "-B", "out", hidden, status=1)
        self.assertRegex(message, r"needs TBB\.(.|\n)*\n +sudo apt-get install .*libtbb-dev")
        self.assertRegex(message, r"without root: conda env create --file packaging/\S+\.yml")
