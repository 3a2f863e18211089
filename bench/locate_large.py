"""`darn locate --locators=spectrum` on a generated project of 100,000 lines and 1,000 tests, beside one plain run.

python3 bench/locate_large.py

Run it with a Python that has pytest.
"""

from __future__ import annotations

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import DARN, seconds_of

MODULES, FUNCTIONS, TESTS_A_MODULE, ROUNDS = 200, 50, 5, 3
FAULTY_MODULE, FAULTY_FUNCTION = 120, 13
# Ten lines. Each function calls the next, so a test runs a tenth of its module, and one function that all share.
FUNCTION = """\
def step_{number}(value):
    total = 0
    for item in range(value):
        if item % 2:
            total += shared(item)
        else:
            total {sign}= 1
    return total + {following}


"""


def lay_out(root: Path) -> None:
    chain = FUNCTIONS // TESTS_A_MODULE
    for folder in ("large", "tests"):
        (root / folder).mkdir()
    (root / "large" / "__init__.py").write_text("def shared(item):\n    return item\n")
    for module in range(MODULES):
        functions = [
            FUNCTION.format(
                number=number,
                sign="-" if (module, number) == (FAULTY_MODULE, FAULTY_FUNCTION) else "+",
                following=f"step_{number + 1}(value)" if (number + 1) % chain else "0",
            )
            for number in range(FUNCTIONS)
        ]
        (root / "large" / f"part_{module}.py").write_text("from large import shared\n" + "".join(functions))
        tests = [
            f"def test_{first}():\n    assert part.step_{first}(100) == {chain * 2550}\n"
            for first in range(0, FUNCTIONS, chain)
        ]
        header = f"from large import part_{module} as part\n"
        (root / "tests" / f"test_part_{module}.py").write_text(header + "".join(tests))


def peak_megabytes(process: subprocess.Popen[bytes]) -> float:
    """Of the process itself, and not of its children."""
    peak = 0.0
    while process.poll() is None:
        for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
            peak = int(line.split()[1]) / 1024 if line.startswith("VmHWM") else peak
        time.sleep(0.01)
    return peak


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    pytest = [sys.executable, "-m", "pytest", "-q", "tests"]
    ratios, peaks = [], []
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile() as output:
        root = Path(scratch)
        lay_out(root)
        seconds_of(pytest, root)  # both start with compiled modules
        for _ in range(ROUNDS):
            plain = seconds_of(pytest, root)
            output.seek(0)
            start = time.perf_counter()
            command = [DARN, "locate", "--json", "--locators=spectrum", "--", *pytest]
            peaks.append(peak_megabytes(subprocess.Popen(command, cwd=root, stdout=output, stderr=subprocess.DEVNULL)))
            ratios.append((time.perf_counter() - start) / plain)
        output.seek(0)
        report = json.load(output)
    print(
        f"{report['tests']} tests; plain {plain:.1f} s; darn {statistics.median(ratios):.2f}x, in {max(peaks):.0f} MB"
    )
    print(f"first: {report['locations'][0]['file']}, and the fault is in large/part_{FAULTY_MODULE}.py")


if __name__ == "__main__":
    main()
