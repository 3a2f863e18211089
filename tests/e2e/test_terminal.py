"""Colour, the manual page, and completion in real shells."""

import contextlib
import os
import pty
import re
import select
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from conftest import DARN

JOB = (
    "FEES = {'air': 9}\n\ndef fee(kind):\n    return «FEES[kind]→FEES.get(kind, 0)»\n\nprint(fee('air'), fee('sea'))\n"
)
COLOUR = re.compile(r"\x1b\[[0-9;]*m")


class Terminal:
    def __init__(self, project, command, **variables):
        self.ours, theirs = pty.openpty()
        environment = {name: value for name, value in project.environment.items() if name != "NO_COLOR"}
        environment.update({"TERM": "xterm", "PATH": f"{Path(DARN).parent}:{environment['PATH']}", **variables})
        streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
        self.process = subprocess.Popen(["setsid", "-wc", *command], cwd=project.root, env=environment, **streams)
        os.close(theirs)

    def read(self, until=None):
        shown, deadline = b"", time.monotonic() + 60
        with contextlib.suppress(OSError):
            while not (until and until.encode() in shown):
                assert select.select([self.ours], [], [], max(deadline - time.monotonic(), 0))[0], shown
                shown += os.read(self.ours, 65536)
        return shown.decode().replace("\r\n", "\n")

    def close(self):
        os.close(self.ours)
        self.process.kill()
        self.process.wait()


def shown(project, *words, **variables):
    with contextlib.closing(Terminal(project, [DARN, *words], **variables)) as terminal:
        return terminal.read()


@pytest.mark.parametrize("command", ["run", "fix"])
def test_a_diff_is_coloured_on_a_terminal(project, command):
    project.write(JOB)
    text = shown(project, command, f"--candidate={project.diff()}", "--", sys.executable, "job.py")
    assert re.search(r"\x1b\[31m *-    return FEES\[kind\]\x1b\[m\n\x1b\[32m *\+    return FEES.get", text), text
    assert "\x1b[1mdarn: " in text


@pytest.mark.parametrize("variables", [{"NO_COLOR": "1"}, {"TERM": "dumb"}])
def test_colour_can_be_refused_and_changes_no_text(project, variables):
    project.write(JOB)
    assert "\x1b" not in project.with_fix(sys.executable, "job.py").stderr
    piped, coloured = project.darn("show").stdout, shown(project, "show", NO_COLOR="")
    assert coloured != piped == COLOUR.sub("", coloured) == shown(project, "show", **variables)
    assert "\x1b" not in shown(project, "show", "--json")


@pytest.fixture
def helps(project):
    """For each command, the flags that its --help lists."""
    project.write_files({"orders.txt": ""})
    commands = re.findall(r"^  ([a-z]+) ", project.darn("--help").stdout, re.M)
    assert len(commands) > 15
    return {name: set(re.findall(r"^  (--[a-z-]+)", project.darn(name, "--help").stdout, re.M)) for name in commands}


def test_the_manual_has_every_flag_of_every_command(project, helps):
    environment = {**project.environment, "MANWIDTH": "200", "LC_ALL": "C.UTF-8"}
    done = project.run("man", "--warnings", "-l", "-", stdin=project.darn("manual").stdout, env=environment)
    assert (done.returncode, done.stderr) == (0, "")
    sections = dict(re.findall(r"^   darn ([a-z]+)(.*?)(?=^   darn |^EXIT)", done.stdout, re.M | re.S))
    assert {name: set(re.findall(r"^ {7}(--[a-z-]+)", text, re.M)) for name, text in sections.items()} == helps


def test_bash_offers_every_flag_of_every_command(project, helps):
    for name, flags in helps.items():
        script = (
            f'source <("$0" completion bash); COMP_WORDS=(darn {name} --) COMP_CWORD=2; _darn; echo ${{COMPREPLY[@]}}'
        )
        assert set(project.run("bash", "-c", script, DARN).stdout.replace("=", "").split()) == {*flags, "--help"}


SHELLS = {
    "bash": (["bash", "--norc"], "source <(darn completion bash)"),
    "zsh": (["zsh", "-f"], "darn completion zsh >_darn; fpath+=$PWD; autoload compinit; compinit -uD"),
    "fish": (["fish", "--private"], "darn completion fish | source"),
}


@pytest.mark.parametrize("shell", ["bash", *(pytest.param(name, marks=pytest.mark.slow) for name in ("zsh", "fish"))])
def test_the_tab_key_completes(project, shell):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    project.write_files({"orders.diff": ""})
    command, setup = SHELLS[shell]
    joint = " " if shell == "fish" else "="
    disguise = 'function darn; echo got "$argv."; end' if shell == "fish" else 'darn() { echo got "$*."; }'
    with contextlib.closing(Terminal(project, command, HOME=str(project.folder))) as terminal:
        os.write(terminal.ours, f"{setup}; {disguise}; darn ready\n".encode())
        terminal.read(until="got ready.")
        for typed, words in [
            ("loca\t", "locate"),
            ("hook ins\t", "hook install"),
            ("run --heal-f\t--cand\tord\t", f"run --heal-futures --candidate{joint}orders.diff"),
        ]:
            os.write(terminal.ours, f"darn {typed}\n".encode())
            assert f"got {words}." in terminal.read(until=f"got {words}.")


def test_an_unknown_shell_is_named(project):
    project.write(JOB)
    done = project.darn("completion", "csh")
    assert (done.returncode, done.stdout) == (2, "") and "bash, zsh or fish" in done.stderr
