"""The program under $MPIRUN, with treeatlas-mpi beside it."""

import os
import shutil
import signal
import subprocess
import time
import unittest
from pathlib import Path

from interrupted import CHECKPOINT, InterruptedTest
from program import DATA, PROGRAM, WASPS, random_trees

MPIRUN = os.environ.get("MPIRUN", "mpirun")


def descendants(process):
    children = [
        int(child)
        for task in Path(f"/proc/{process}/task").iterdir()
        for child in (task / "children").read_text().split()
    ]
    return children + [below for child in children for below in descendants(child)]


def is_alive(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


class Ranks(InterruptedTest):
    def launch(self, *words, status=0, **options):
        done = subprocess.run(
            [MPIRUN, *map(str, words)],
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            check=False,
            timeout=120,
            **options,
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def on_ranks(self, count, *words, **options):
        return self.launch("-n", count, PROGRAM, *words, **options)

    def only_message(self, done):
        self.assertEqual((done.stdout, len(done.stderr.splitlines())), ("", 1), done.stderr)
        return done.stderr

    def in_two_folders(self, *words, status):
        folders = [("-n", 1, "-wdir", self.folder / name, PROGRAM, *words) for name in "ab"]
        return self.launch(*folders[0], ":", *folders[1], status=status)

    def test_ranks_give_the_bytes_that_one_does(self):
        self.write("x.nwk", random_trees(600, 20))
        self.write("y.nwk", random_trees(40, 300))
        too_little = (
            "treeatlas: warning: the program itself needs up to 40 MB, so it may go over --memory\n"
        )
        for ranks, words in (
            (2, ("x.nwk", "-T", 1)),
            (2, ("x.nwk", "-m", "rf", "-T", 2, "--memory", "100K")),
            (4, (WASPS[0], "--against", WASPS[1], "-m", "kf")),
            (3, ("y.nwk", "-m", "quartet", "--shared-taxa")),
            (3, ("x.nwk", "--trees", 1)),
        ):
            done = self.on_ranks(ranks, "dist", *words, "--format", "npy", "-o", "d.npy")
            self.assertEqual(done.stdout + done.stderr, too_little if "--memory" in words else "")
            self.assertTrue(self.data("d.npy") == self.expected("dist", *words), words)
            self.assertEqual(self.files(), ["d.npy", "x.nwk", "y.nwk"])

    def test_text_goes_once_to_standard_output(self):
        for words in (("dist", WASPS[0], "--thin", 9, "--format", "long"), ("--version",)):
            self.assertEqual(self.on_ranks(2, *words).stdout, self.output(*words))

    def test_other_work_runs_once_with_a_warning(self):
        for words in (("check", WASPS[0]), ("dist", WASPS[0], "--trees", "1,2", "--matching")):
            done = self.on_ranks(3, *words)
            self.assertEqual(done.stdout, self.output(*words))
            self.assertEqual(done.stderr.count("runs on the first of the 3"), 1)

    def test_an_error_is_given_once_and_leaves_nothing(self):
        for words, cause in (
            ((DATA / "unbalanced.nwk", "-o", "d.npy"), "unclosed parenthesis"),
            ((WASPS[0], "-o", "no/such.npy"), "cannot be written"),
            (("-", "-o", "d.npy"), "cannot be a pipe"),
            ((WASPS[0], "--frob"), "--frob"),
        ):
            self.assertIn(cause, self.only_message(self.on_ranks(3, "dist", *words, status=2)))
            self.assertEqual(self.files(), [])
        done = self.on_ranks(2, "dist", WASPS[0], "-o", "/dev/full", status=1)
        self.assertIn("No space left", self.only_message(done))

    def test_a_rank_that_lacks_the_trees_or_has_others_stops_the_job(self):
        for name in "ab":
            (self.folder / name).mkdir()
        self.write("a/x.nwk", random_trees(50, 9))
        words = ("dist", "x.nwk", "-o", "d.npy", "--no-checkpoint")
        self.assertIn("rank 1: x.nwk", self.only_message(self.in_two_folders(*words, status=2)))
        self.write("b/x.nwk", random_trees(50, 10))
        self.assertIn("different trees", self.only_message(self.in_two_folders(*words, status=2)))
        self.assertEqual([path.name for path in self.folder.glob("?/*")], ["x.nwk"] * 2)

    def test_a_killed_rank_ends_the_job_and_other_ranks_resume_it(self):
        words = ("dist", self.write("x.nwk", random_trees(160, 160)), "-T", "1")
        expected = self.expected(*words[:2])
        running = self.start(*words, launcher=(MPIRUN, "-n", "2"))
        processes = descendants(running.pid)
        os.kill(processes[-1], signal.SIGKILL)
        self.assertNotEqual(running.wait(timeout=120), 0)
        deadline = time.monotonic() + 120
        while any(map(is_alive, processes)):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)
        self.assertNotIn("d.npy", self.files())
        self.assertIn(CHECKPOINT, self.files())
        self.assertIn("resuming", self.only_message(self.on_ranks(3, *words, "-o", "d.npy")))
        self.assertEqual((self.data("d.npy"), self.files()), (expected, ["d.npy", "x.nwk"]))

    def test_ranks_with_jobs_of_their_own_each_do_theirs(self):
        job = f"'{PROGRAM}' check '{WASPS[0]}' -o out$PMI_RANK$OMPI_COMM_WORLD_RANK"
        for script in (f"exec {job}", f"{job} && {job}; true"):
            self.assertEqual(self.launch("-n", 2, "sh", "-c", script).stderr, "")
            self.assertEqual(self.files(), ["out0", "out1"])
            for name in self.files():
                (self.folder / name).unlink()

    def test_without_the_mpi_program_a_launch_is_refused(self):
        alone = shutil.copy(PROGRAM, self.folder)
        done = self.launch("-n", 3, alone, "dist", WASPS[0], "-o", "d.npy", status=2)
        self.assertIn("no treeatlas-mpi", self.only_message(done))
        self.assertEqual(self.files(), [PROGRAM.name])
        done = self.launch("-n", 2, alone, "--version", env={**os.environ, "TREEATLAS_MPI": "0"})
        self.assertEqual(done.stdout, self.output("--version") * 2)

    def test_a_launcher_that_mpi_does_not_know_is_refused(self):
        done = subprocess.run(
            [PROGRAM.with_name("treeatlas-mpi"), "--version"],
            env={**os.environ, "SLURM_PROCID": "0", "SLURM_STEP_NUM_TASKS": "4"},
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        self.assertIn("MPI finds each alone", self.only_message(done))

    def test_the_plain_program_does_not_link_mpi(self):
        self.assertNotIn(b"libmpi", subprocess.check_output(["ldd", PROGRAM]))


if __name__ == "__main__":
    unittest.main()
