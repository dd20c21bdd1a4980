import os
import pty
import resource
import select
import signal
import subprocess
import unittest

from program import DATA, PROGRAM, WASPS, ProgramTest, random_trees


class Safety(ProgramTest):
    def test_bad_input_names_file_line_and_cause_and_leaves_nothing(self):
        for command in (["explore"], ["dist", "-o", "d"], ["extract"], ["check", "-o", "c"]):
            message = self.refusal(*command, DATA / "unbalanced.nwk")
            self.assertIn("unbalanced.nwk, line 2: tree 2 has 1 unclosed parenthesis", message)

    def test_bad_usage_says_what_to_do(self):
        self.assertIn("Usage", self.refusal())
        self.assertIn("no command 'explor'", self.refusal("explor"))
        self.assertIn("dist --help", self.refusal("dist"))
        self.assertIn("--frob", self.refusal("dist", WASPS[0], "--frob"))
        self.assertIn("the choices are cid", self.refusal("dist", WASPS[0], "-m", "nope"))
        self.assertIn("10%", self.refusal("dist", WASPS[0], "--burnin", "10"))
        self.assertIn("whole number", self.refusal("dist", WASPS[0], "--thin", "0"))
        self.assertIn("cannot be written", self.refusal("dist", WASPS[0], "-o", "no/such"))
        self.assertIn("folder", self.refusal("dist", "."))

    def test_an_input_is_never_overwritten(self):
        self.write("x.consensus.nwk", "(a,b,c);")
        self.assertIn(
            "input", self.refusal("extract", "x.consensus.nwk", "-o", "./x.consensus.nwk")
        )
        self.assertIn(
            "input", self.refusal("explore", "x.consensus.nwk", "--prefix", "x", "--redo")
        )

    def test_a_failed_write_keeps_the_old_file(self):
        def limit_file_size():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))

        self.write("d.tsv", "old")
        done = self.call("dist", WASPS[0], "-o", "d.tsv", status=1, preexec_fn=limit_file_size)
        self.assertIn("d.tsv", done.stderr)
        self.assertEqual((self.files(), self.read("d.tsv")), (["d.tsv"], "old"))

    def test_a_bar_shows_on_a_terminal_and_ctrl_c_leaves_nothing(self):
        self.write("x.nwk", random_trees(2000, 200))
        screen, terminal = pty.openpty()
        with subprocess.Popen(
            [PROGRAM, "explore", "x.nwk"],
            cwd=self.folder,
            stderr=terminal,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
        ) as running:
            shown = b""
            while b"cid distances" not in shown and select.select([screen], [], [], 120)[0]:
                shown += os.read(screen, 1000)
            running.send_signal(signal.SIGINT)
        self.assertIn(b"cid distances", shown)
        self.assertEqual((running.returncode, self.files()), (-signal.SIGINT, ["x.nwk"]))


if __name__ == "__main__":
    unittest.main()
