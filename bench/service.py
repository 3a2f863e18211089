"""Four gunicorn workers under load on loopback: throughput beside plain, and what becomes of a bug in 1% of requests.

build/venv/bin/python bench/service.py    (it needs wrk)
"""

from __future__ import annotations

import argparse
import contextlib
import os
import re
import socket
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path
from typing import Iterator, Sequence

from timing import DARN

FEES = """\
FEES = {"air": 9}

def fee(kind):
    return str(FEES.get(kind) or "no fee for " + len(kind))
"""
APPS = {
    "Flask": ("import flask\napp = flask.Flask('app')\napp.get('/<kind>')(fee)\n", []),
    "FastAPI": (
        "import fastapi\napp = fastapi.FastAPI()\n"
        "@app.get('/{kind}')\nasync def get(kind: str):\n    return fee(kind)\n",
        ["-k", "uvicorn.workers.UvicornWorker"],
    ),
}
ONE_IN_A_HUNDRED = """\
count = 0
function request()
  count = count + 1
  return wrk.format(nil, count % 100 == 0 and "/rail" or "/air")
end
"""


@contextlib.contextmanager
def serving(folder: Path, prefix: Sequence[str], flags: Sequence[str]) -> Iterator[str]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    command = [*prefix, sys.executable, "-m", "gunicorn", "--workers=4", f"--bind={address}", *flags, "app:app"]
    environment = {**os.environ, "XDG_RUNTIME_DIR": str(folder)}
    with open(folder / "log", "a") as log, subprocess.Popen(command, cwd=folder, env=environment, stderr=log) as server:
        try:
            while server.poll() is None and not answers(address):
                time.sleep(0.1)
            load(address, 2)
            yield address
        finally:
            server.terminate()


def answers(address: str) -> bool:
    with contextlib.suppress(OSError), urllib.request.urlopen(f"http://{address}/air"):
        return True
    return False


def load(address: str, seconds: int, *flags: str) -> str:
    command = ["wrk", "-t1", "-c16", f"-d{seconds}s", "--timeout=60s", *flags, f"http://{address}/air"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def total(pattern: str, report: str) -> float:
    return sum(map(float, re.findall(pattern, report)))


def measure(name: str, folder: Path, rounds: int) -> str:
    source, flags = APPS[name]
    (folder / "app.py").write_text(FEES + source)
    (folder / "bug.lua").write_text(ONE_IN_A_HUNDRED)
    darn = [DARN, "run", "--no-remember", "--"]
    ratios = []
    with serving(folder, [], flags) as plain, serving(folder, darn, flags) as protected:
        for turn in range(rounds):
            order = (plain, protected) if turn % 2 else (protected, plain)
            rates = {address: total(r"Requests/sec: +([\d.]+)", load(address, 1)) for address in order}
            ratios.append(rates[protected] / rates[plain])
        report = load(protected, 10, f"--script={folder / 'bug.lua'}")
    requests, failed = total(r"(\d+) requests in", report), total(r"Non-2xx or 3xx responses: (\d+)", report)
    lost = total(r"(?:connect|read|write|timeout) (\d+)", report)
    searches = len(re.findall(r"^  (?:patch|reason)  ", (folder / "log").read_text(), re.M))
    return f"| {name} | {statistics.median(ratios):.2f}x | {requests:,.0f} | {lost:.0f} | {failed:.0f} | {searches} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=20)
    options = parser.parse_args()
    print("| app | throughput | requests with the bug | lost | 500s | searches |\n" + "| --- " * 6 + "|")
    for name in APPS:
        with tempfile.TemporaryDirectory() as folder:
            print(measure(name, Path(folder), options.rounds), flush=True)


if __name__ == "__main__":
    main()
