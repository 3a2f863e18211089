"""Decides whether this Python is the one that runs the tests, and if so makes it the zygote."""

from __future__ import annotations

import importlib.util
import os
import sys


def _framework() -> str | None:
    """By the command line, of which `sys.argv` does not yet have the module."""
    with open("/proc/self/cmdline", "rb") as file:
        words = os.fsdecode(file.read()).split("\0")
    if sys.argv[0] == "-m":
        module = words[len(words) - len(sys.argv) - 1]
        return next((name for name in ("pytest", "unittest") if module in (name, f"-m{name}")), None)
    return "pytest" if os.path.basename(sys.argv[0]) in ("pytest", "py.test") else None


def _prepare(framework: str | None) -> None:
    if framework != "pytest":
        from . import unittest_harness

        unittest_harness.install()
    elif importlib.util.find_spec("pytest"):
        from . import pytest_plugin

        os.environ["PYTEST_PLUGINS"] = ",".join(
            filter(None, [os.environ.get("PYTEST_PLUGINS"), pytest_plugin.__name__])
        )


def take_over() -> None:
    """A script is taken over only if it is the whole command, since otherwise its status need not be the verdict."""
    framework = _framework()
    if framework is None and os.environ["_DARN_TESTS"] != "script":
        return
    del os.environ["_DARN_TESTS"]
    from . import zygote

    zygote.serve(lambda: _prepare(framework))
