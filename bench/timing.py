"""What the benchmarks of `darn fix` and `darn locate` share."""

from __future__ import annotations

import json
import os
import subprocess
import time
from pathlib import Path
from typing import Any, Sequence

DARN = os.environ.get("DARN", str(Path(__file__).resolve().parents[1] / "build" / "darn"))


def seconds_of(command: Sequence[str], folder: Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def run_darn(arguments: Sequence[str], folder: Path) -> tuple[dict[str, Any], float]:
    """The report of a command such as `["locate", "--", "pytest"]`, and its seconds."""
    start = time.perf_counter()
    done = subprocess.run([DARN, arguments[0], "--json", *arguments[1:]], cwd=folder, capture_output=True, text=True)
    if done.returncode not in (0, 1):
        raise SystemExit(done.stderr)
    return json.loads(done.stdout), time.perf_counter() - start
