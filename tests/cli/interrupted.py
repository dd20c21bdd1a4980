"""What the tests of stopped runs share."""

import resource
import signal
import subprocess
import time

from program import PROGRAM, ProgramTest, random_trees

CHECKPOINT = "d.npy.treeatlas.checkpoint"
PARTIAL = "d.npy.treeatlas.partial"
SAVING = ("-o", "d.npy", "--checkpoint-after", "0")


def file_size_limit(most):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))


def take_signals():
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)


class InterruptedTest(ProgramTest):
    def data(self, name):
        return (self.folder / name).read_bytes()

    def slow_words(self):
        """Ten tiles, of which those after the first take long enough to be interrupted."""
        return ("dist", self.write("x.nwk", random_trees(120, 120)), "-T", "1")

    def expected(self, *words):
        self.call(*words, "-o", "whole.npy")
        data = self.data("whole.npy")
        (self.folder / "whole.npy").unlink()
        return data

    def start(self, *words, launcher=()):
        """Returns once the run has saved a tile."""
        running = subprocess.Popen(
            [*launcher, PROGRAM, *words, *SAVING],
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            preexec_fn=take_signals,  # noqa: PLW1509
        )
        self.addCleanup(running.wait)
        self.addCleanup(running.kill)
        checkpoint = self.folder / CHECKPOINT
        while not checkpoint.exists() or checkpoint.stat().st_size < 8000:
            self.assertIsNone(running.poll(), "it ended without saving a tile")
            time.sleep(0.001)
        return running
