"""The time of `darn locate`, beside FauxPy's on the same project and tests.

python3 bench/locate_peer.py PROJECT PACKAGE TESTS

Run it with a Python that has pytest and fauxpy. PROJECT needs a failing test; PACKAGE and TESTS are paths within it.
"""

from __future__ import annotations

import argparse
import os
import shutil
import sys
import tempfile
from pathlib import Path

from timing import run_darn, seconds_of

FAMILIES = {"spectrum": "sbfl", "mutation": "mbfl"}


def main(project: Path, package: str, tests: str) -> None:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    pytest = [sys.executable, "-m", "pytest", "-q", tests]
    for ours, theirs in FAMILIES.items():
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(shutil.copytree(project, Path(scratch) / "project", symlinks=True))
            seconds_of(pytest, copy)  # both start with compiled modules
            report, own = run_darn(["locate", f"--locators={ours}", "--", *pytest, "-p", "no:fauxpy"], copy)
            peer = seconds_of([*pytest, "--src", package, "--family", theirs], copy)
            if not list(Path(scratch).glob("FauxPyReport*/*.csv")):
                raise SystemExit("FauxPy wrote no ranking")
        first = report["locations"][0]
        print(
            f"{ours}: darn {own:.1f} s, FauxPy {peer:.1f} s, {peer / own:.1f}x; first: {first['file']}:{first['line']}"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project", type=Path)
    parser.add_argument("package")
    parser.add_argument("tests")
    main(**vars(parser.parse_args()))
