"""A real model behind a real inference server: see scripts/local-model."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from conftest import CHECKOUT
from services import free_port

SPEC = os.environ.get("DARN_TEST_MODEL")
SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
pytestmark = pytest.mark.slow

JOB = """
    def describe(name, count):
        return name + ": " + «count→str(count)»

    for name, count in [("bolts", "few"), ("nuts", 12), ("pins", "none")]:
        print(describe(name, count))
"""


@pytest.fixture
def small_model(project):
    """Its spec. It is too small to mend anything, and is only quick to fetch."""
    if not shutil.which("ollama") and not shutil.which("micromamba"):
        pytest.skip("there is neither Ollama nor micromamba to install it")
    project.environment["OLLAMA_HOST"] = f"127.0.0.1:{free_port()}"
    command = [CHECKOUT / "scripts/local-model", SMALL_MODEL]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, env=project.environment, text=True, **streams) as server:
        try:
            said = ""
            while "ready:" not in said and (line := server.stdout.readline()):
                said += line
            if "cannot download" in said:
                pytest.skip(said)
            assert "ready:" in said, said
            yield next(word for word in said.split() if word.startswith("--model="))
        finally:
            server.terminate()


def test_a_real_server_takes_the_request_and_its_reply_does_no_harm(project, small_model):
    project.write(JOB)
    flags = ["--generators=model", "--model-calls=1", "--model-reply-tokens=40", "--no-tree"]
    done = project.darn("run", small_model, *flags, "--", sys.executable, "job.py", timeout=400)
    assert done.stdout in ("bolts: few\n", "bolts: few\nnuts: 12\npins: none\n"), done.stderr
    shown = json.loads(project.darn("show", "--json").stdout)
    assert "def describe" in shown["transcript"][0]["prompt"] and shown["transcript"][0]["reply"]
    assert shown["model"]["output_tokens"] > 0 and not shown["model"]["estimated"]


@pytest.mark.skipif(not SPEC, reason="DARN_TEST_MODEL names no model that can write code")
def test_it_heals_a_crash_with_no_other_generator(project):
    project.write(JOB)
    project.environment["OLLAMA_HOST"] = os.environ.get("OLLAMA_HOST", "")
    flags = ["--generators=model", "--confidence=likely", "--model-temperature=0", "--model-reply-tokens=200"]
    done = project.darn("run", f"--model={SPEC}", *flags, "--no-tree", "--", sys.executable, "job.py", timeout=400)
    assert (done.returncode, done.stdout) == (0, "bolts: few\nnuts: 12\npins: none\n"), done.stderr
    shown = json.loads(project.darn("show", "--json").stdout)
    assert "def describe" in shown["transcript"][0]["prompt"]
    assert shown["model"]["output_tokens"] > 0
