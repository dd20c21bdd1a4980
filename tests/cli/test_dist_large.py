"""Matrices beyond the memory budget, and runs that are stopped."""

import fcntl
import gzip
import os
import random
import re
import signal
import struct
import subprocess
import unittest

from interrupted import CHECKPOINT, PARTIAL, SAVING, InterruptedTest, file_size_limit
from program import PROGRAM, WASPS, random_trees, rows

ON_DISK = ("--memory", "1K")


def with_repeats(text, count):
    draw = random.Random(2)
    return "".join(draw.choices(text.splitlines(keepends=True), k=count))


class Streaming(InterruptedTest):
    def assert_same_on_disk(self, *words):
        self.call("dist", *words, "-o", "held", "-T", 1)
        for memory in ("1K", "8K"):
            self.call("dist", *words, "-o", "streamed", "--memory", memory)
            held, streamed = (
                re.sub(rb'"command": .*', b"", self.data(name)) for name in ("held", "streamed")
            )
            self.assertEqual(held, streamed, (words, memory))
        self.assertEqual([name for name in self.files() if "treeatlas" in name], [])

    def test_every_format_has_the_same_bytes(self):
        self.write("x.nwk", with_repeats(random_trees(90, 12), 150))
        self.write("y.nwk", with_repeats(random_trees(300, 12), 700))
        for name in ("square", "long", "phylip", "npy", None):
            choice = ("--format", name) if name else ("--json",)
            self.assert_same_on_disk("x.nwk", *choice)
            if name != "phylip":
                self.assert_same_on_disk("x.nwk", "--against", "y.nwk", *choice)

    def test_every_kind_of_metric_has_the_same_bytes(self):
        for metric in ("cid", "rf", "quartet", "path", "kf", "bhv"):
            self.assert_same_on_disk(WASPS[0], "--thin", 15, "-m", metric)

    def test_cells_are_where_they_belong(self):
        trees = with_repeats(random_trees(400, 9), 600).splitlines()
        self.write("x.nwk", "\n".join(trees))
        splits = [splits_of(tree, 9) for tree in trees]
        wanted = [[str(len(a ^ b)) for b in splits] for a in splits]
        for words in ((), ("--against", "x.nwk")):
            for memory in ("40K", "1G"):
                found = rows(self.output("dist", "x.nwk", "-m", "rf", *words, "--memory", memory))
                self.assertTrue([row[1:] for row in found[1:]] == wanted, (words, memory))

    def test_undefined_pairs_are_kept_and_reported(self):
        self.write("x.nwk", "(t0,t1,t2);\n" * 2 + random_trees(40, 8) + "(t0,t1,t2);\n")
        self.assert_same_on_disk("x.nwk", "--shared-taxa")
        self.assertIn("NA", self.call("dist", "x.nwk", "--shared-taxa", *ON_DISK).stderr)

    def test_a_pipe_uses_the_temporary_folder_and_leaves_nothing(self):
        words = ("dist", self.write("x.nwk", random_trees(50, 9)), *ON_DISK)
        self.call(*words, "-o", "d.gz")
        piped = self.output(*words, env={**os.environ, "TMPDIR": str(self.folder)})
        self.assertEqual(piped.encode(), gzip.decompress(self.data("d.gz")))
        self.assertEqual(self.files(), ["d.gz", "x.nwk"])
        absent = {**os.environ, "TMPDIR": str(self.folder / "absent")}
        self.assertIn("TMPDIR", self.call(*words, status=1, env=absent).stderr)


def splits_of(newick, leaves):
    stack, found, everything = [set()], set(), set(range(leaves))
    for token in re.findall(r"[()]|\d+", newick):
        if token == "(":
            stack.append(set())
        elif token == ")":
            clade = stack.pop()
            stack[-1] |= clade
            found.add(frozenset(everything - clade if 0 in clade else clade))
        else:
            stack[-1].add(int(token))
    return {side for side in found if 1 < len(side) < leaves - 1}


class Resuming(InterruptedTest):
    def leave_checkpoint(self, *words):
        """The limit has room for every tile, but not for the matrix."""
        done = self.call(*words, *SAVING, status=1, preexec_fn=file_size_limit(60_000))
        self.assertIn("d.npy: File too large", done.stderr)
        self.assertEqual([name for name in self.files() if "npy" in name], [CHECKPOINT])

    def quick_words(self):
        return ("dist", self.write("x.nwk", random_trees(100, 12)))

    def assert_finishes(self, words, expected, notice):
        self.assertRegex(self.call(*words, "-o", "d.npy").stderr, notice)
        self.assertEqual(self.data("d.npy"), expected)
        (self.folder / "d.npy").unlink()
        self.assertEqual([name for name in self.files() if "npy" in name], [])

    def test_a_killed_run_resumes_to_the_same_bytes(self):
        words = self.slow_words()
        expected = self.expected(*words)
        for number, before, after in (
            (signal.SIGKILL, (), ON_DISK),
            (signal.SIGTERM, ON_DISK, ()),
            (signal.SIGINT, (), ()),
        ):
            running = self.start(*words, *before)
            running.send_signal(number)
            self.assertEqual(running.wait(), -number)
            left = [CHECKPOINT, PARTIAL] if number == signal.SIGKILL else [CHECKPOINT]
            self.assertEqual(self.files(), [*left, "x.nwk"])
            self.assert_finishes((*words, *after), expected, r"resuming .* \d\d%")

    def test_saved_tiles_are_not_worked_out_or_written_again(self):
        words = self.quick_words()
        self.leave_checkpoint(*words)
        saved = (self.folder / CHECKPOINT).stat().st_mtime_ns
        self.leave_checkpoint(*words)
        self.assertEqual((self.folder / CHECKPOINT).stat().st_mtime_ns, saved)
        self.assertIn("100%", self.call(*words, "-o", "d.npy", "--format", "long").stderr)
        self.assertEqual(self.read("d.npy"), self.output(*words, "--format", "long"))

    def test_only_whole_tiles_are_believed(self):
        words = self.quick_words()
        expected = self.expected(*words)
        self.leave_checkpoint(*words)
        whole = self.data(CHECKPOINT)
        tile = 25 * 25 * 8 + 8
        for damaged, notice in (
            (whole[:-1], "90%"),
            (whole[: 64 + 3 * tile + 100], "30%"),
            (whole[:800] + struct.pack("d", 1.5) + whole[808:], "90%"),
            (whole[:64] + bytes(2 * tile) + whole[64 + 2 * tile :], "80%"),
            (whole[: 64 + tile] + whole[64 : 64 + tile] + whole[64 + 2 * tile :], "90%"),
            (b"", "afresh"),
        ):
            for memory in ((), ON_DISK):
                (self.folder / CHECKPOINT).write_bytes(damaged)
                self.assert_finishes((*words, *memory), expected, notice)

    def test_a_checkpoint_serves_only_the_same_trees_and_options(self):
        words = self.quick_words()
        self.leave_checkpoint(*words)
        saved = self.data(CHECKPOINT)
        self.write(
            "y.nwk", "".join(random_trees(101, 12).splitlines(True)[i] for i in (*range(99), 100))
        )
        for other in (
            (*words, "-m", "pid"),
            (*words, "--normalize"),
            (*words, "--rooted"),
            (*words, "--trees", "2-100,1"),
            (*words, "--against", "x.nwk"),
            ("dist", "y.nwk"),
        ):
            (self.folder / CHECKPOINT).write_bytes(saved)
            self.assert_finishes(other, self.expected(*other), "starting afresh")
        (self.folder / CHECKPOINT).write_bytes(saved)
        self.assert_finishes((*words, "--no-checkpoint"), self.expected(*words), "^$")

    def test_a_short_run_saves_nothing(self):
        words = (*self.quick_words(), "-o", "d.npy")
        for more in (("--no-checkpoint",), ("--checkpoint-after", 1000)):
            for memory in ((), ON_DISK):
                for most in (60_000, 20_000, 10):
                    self.call(*words, *more, *memory, status=1, preexec_fn=file_size_limit(most))
                    self.assertEqual(self.files(), ["x.nwk"])

    def test_no_room_for_the_checkpoint_does_not_stop_the_run(self):
        words = (*self.quick_words(), "-m", "rf")
        limit = file_size_limit(40_000)
        done = self.call(*words, "-o", "d", "--checkpoint-after", 0, preexec_fn=limit)
        self.assertIn("cannot be resumed", done.stderr)
        self.assertEqual((self.read("d"), self.files()), (self.output(*words), ["d", "x.nwk"]))

    def test_a_second_run_on_one_output_is_refused(self):
        words = self.slow_words()
        expected = self.expected(*words)
        running = self.start(*words)
        running.send_signal(signal.SIGSTOP)
        self.assertIn("another run", self.refusal(*words, "-m", "rf", "-o", "d.npy"))
        running.send_signal(signal.SIGCONT)
        self.assertEqual((running.wait(), self.data("d.npy")), (0, expected))

    def test_two_runs_that_no_lock_keeps_apart_do_not_mix(self):
        words = self.slow_words()
        running = self.start(*words)
        running.send_signal(signal.SIGSTOP)
        (self.folder / PARTIAL).unlink()
        with (self.folder / PARTIAL).open("w") as other:
            fcntl.flock(other, fcntl.LOCK_EX)
            running.send_signal(signal.SIGCONT)
            self.assertEqual(running.wait(), 1)
        self.assertEqual(self.files(), [CHECKPOINT, PARTIAL, "x.nwk"])

    def test_bad_options(self):
        words = self.quick_words()
        told = self.refusal(*words, "-o", "d", "--checkpoint-after", "-1")
        self.assertIn("--checkpoint-after takes a number from 0 up", told)
        self.assertIn("-o FILE", self.refusal(*words, "--checkpoint-after", 1))
        self.assertIn("not both", self.refusal(*words, *SAVING, "--no-checkpoint"))


class FailedWrites(InterruptedTest):
    def setUp(self):
        super().setUp()
        self.words = ("dist", self.write("x.nwk", random_trees(600, 12)), "-m", "rf")

    @unittest.skipUnless(os.path.exists("/dev/full"), "needs /dev/full")
    def test_a_full_device_is_an_error(self):
        for more in ((), ON_DISK, ("--format", "npy")):
            done = self.call(*self.words, *more, "-o", "/dev/full", status=1)
            self.assertIn("/dev/full: No space left", done.stderr)

    def test_a_closed_pipe_ends_the_run_quietly(self):
        for more in ((), ON_DISK):
            with subprocess.Popen(
                [PROGRAM, *self.words, *more],
                cwd=self.folder,
                env={**os.environ, "TMPDIR": str(self.folder)},
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            ) as running:
                self.assertEqual(running.stdout.read(4), b"tree")
                running.stdout.close()
                self.assertEqual(running.stderr.read(), b"")
            self.assertEqual((running.returncode, self.files()), (-signal.SIGPIPE, ["x.nwk"]))


if __name__ == "__main__":
    unittest.main()
