"""A real model behind a real inference server, which $DARN_TEST_MODEL names: see scripts/local-model."""

import json
import os
import sys

import pytest

SPEC = os.environ.get("DARN_TEST_MODEL")
pytestmark = pytest.mark.skipif(not SPEC, reason="DARN_TEST_MODEL names no inference server")

JOB = """
    def describe(name, count):
        return name + ": " + «count→str(count)»

    for name, count in [("bolts", "few"), ("nuts", 12), ("pins", "none")]:
        print(describe(name, count))
"""


def test_it_heals_a_crash_with_no_other_generator(project):
    project.write(JOB)
    project.environment["OLLAMA_HOST"] = os.environ.get("OLLAMA_HOST", "")
    flags = ["--generators=model", "--confidence=likely", "--model-temperature=0", "--model-reply-tokens=200"]
    done = project.darn("run", f"--model={SPEC}", *flags, "--no-tree", "--", sys.executable, "job.py", timeout=400)
    assert (done.returncode, done.stdout) == (0, "bolts: few\nnuts: 12\npins: none\n"), done.stderr
    shown = json.loads(project.darn("show", "--json").stdout)
    assert "def describe" in shown["transcript"][0]["prompt"]
    assert shown["model"]["output_tokens"] > 0
