"""Start the treeatlas program. This stands outside the package, so as not to wait for NumPy."""

import os
import signal
import sys
from importlib.util import find_spec


def main() -> None:
    package = find_spec("treeatlas")
    assert package is not None and package.origin is not None
    program = os.path.join(os.path.dirname(package.origin), "bin", "treeatlas")
    # Python ignores this signal, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(program, ["treeatlas", *sys.argv[1:]])
