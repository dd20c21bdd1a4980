"""The wheel's command, the program's tarball and the installed library, outside the checkout."""

import os
import re
import subprocess
import sys
from pathlib import Path

import treeatlas
from program import ROOT, WASPS, ProgramTest

VERDICT = "1502 trees of 32 taxa"
SYSTEM_LIBRARY = re.compile(r"/(ld-|lib(c|m|dl|z|gcc_s|stdc\+\+)\.so)")


class Installed(ProgramTest):
    def shell(self, *words, status=0):
        done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout if status == 0 else done.stderr

    def assert_self_contained(self, file, folder):
        libraries = re.findall(r"=> (\S+)", self.shell("ldd", file))
        self.assertGreater(len(libraries), 5)
        for path in libraries:
            self.assertTrue(SYSTEM_LIBRARY.search(path) or path.startswith(str(folder)), path)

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
        self.shell("cmake", "--install", ROOT / "build", "--prefix", "first")
        os.rename(self.folder / "first", self.folder / "moved")
        self.shell("cmake", "-B", "out", f"-DCMAKE_PREFIX_PATH={self.folder / 'moved'}")
        self.shell("cmake", "--build", "out")
        self.assertIn(VERDICT, self.shell("out/example", *WASPS))

    def test_a_missing_library_names_the_command_that_installs_it(self):
        hidden = "-DCMAKE_DISABLE_FIND_PACKAGE_TBB=ON"
        message = self.shell("cmake", "-S", ROOT, "-B", "out", hidden, status=1)
        self.assertRegex(message, r"needs TBB\.(.|\n)*\n +sudo apt-get install .*libtbb-dev")
