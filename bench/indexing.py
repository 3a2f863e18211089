"""What it costs to index a million lines, and to ask the index.

python3 bench/indexing.py [FOLDER]

It takes the sources in FOLDER, by default this Python's library, as many times over as make a million lines.
"""

from __future__ import annotations

import argparse
import itertools
import os
import resource
import shutil
import statistics
import sysconfig
import tempfile
from pathlib import Path

from timing import run_darn

LINES = 1_000_000
REPORT = """Parsing a date with a time zone raises a ValueError

When I read the header of a message whose date has an offset, `parse` fails, saying that the format does not match.
A date with no offset is fine, and so is an empty string. I expected the time in UTC.
"""


def lay(source: Path, root: Path) -> list[Path]:
    names = [path.relative_to(source) for path in sorted(source.rglob("*.*")) if path.suffix in (".py", ".c", ".java")]
    names = [name for name in names if "test" not in str(name).lower() and "site-packages" not in name.parts]
    laid, lines = [], 0
    for copy, name in ((copy, name) for copy in itertools.count() for name in names):
        laid.append(root / f"copy{copy}" / name)
        laid[-1].parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source / name, laid[-1])
        os.utime(laid[-1], (1, 1))  # a file that is seconds old is read again
        lines += laid[-1].read_bytes().count(b"\n")
        if lines >= LINES:
            break
    return laid


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=sysconfig.get_path("stdlib"))
    sources = parser.parse_args().folder
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        files = lay(sources, root)
        (root / "report.md").write_text(REPORT)
        command = ["locate", "--issue=report.md"]
        found, cold = run_darn(command, root)
        megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
        warm = statistics.median(run_darn(command, root)[1] for _ in range(9))
        os.utime(files[0], (2, 2))
        changed = run_darn(command, root)[1]
        size = (root / ".darn" / "index").stat().st_size / 2**20
    print(f"{found['index']['lines']:,} lines in {len(files):,} files")
    print(f"{megabytes:.0f} MB of memory, {size:.0f} MB on disk\n")
    print("| index | a whole query | beside no index |\n| --- | --- | --- |")
    for name, seconds in (("none", cold), ("one file behind", changed), ("up to date", warm)):
        print(f"| {name} | {seconds:.2f} s | {seconds / cold:.3f}x |")


if __name__ == "__main__":
    main()
