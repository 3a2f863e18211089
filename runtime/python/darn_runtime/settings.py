"""The settings of this run, as `darn run` passed them."""

from __future__ import annotations

import os
import sys

from . import RAW_SETTINGS


def _value(key: str, default: str = "") -> str:
    return RAW_SETTINGS.get(key, [default])[0]


TEXT = _value("text")
ENGINE = _value("engine")
ROOT = _value("root")
RUNTIME = os.path.dirname(os.path.dirname(__file__))
RUN = _value("run")
RUN_PID = int(_value("run_pid", "0"))
CHECKPOINT_MS = int(_value("checkpoint_ms", "0"))
BUDGET_SECONDS = int(_value("budget_ms", "30000")) / 1000
HEAL_FUTURES = _value("heal_futures") == "1"
REPAIR_RAISES = _value("repair_raises") == "1"
FUZZ_SECONDS = int(_value("fuzz_ms", "0")) / 1000
WITHHELD_VARIABLES = RAW_SETTINGS.get("withhold", [])
SEED = int(_value("seed", "0"))

# A number, not sys.version_info, so that the type checker reads the branches for every version.
MINOR: int = sys.version_info.minor


def from_root(path: str) -> str:
    return os.path.relpath(path, ROOT)
