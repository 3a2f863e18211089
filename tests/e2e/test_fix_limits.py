"""darn fix on bad input, on odd sources, and with tests that misbehave."""

import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from conftest import DARN, PYTEST

AREA = "def area(w, h):\n    return w «+→*» h\n"
TESTS = """\
from shapes import area

def test_a():
    assert area(2, 3) == 6

def test_b():
    assert area(5, 1) == 5
"""


def write(project, more_tests="", source=AREA):
    project.write_files({"shapes.py": source, "test_shapes.py": TESTS + more_tests})


def test_no_failing_test(project):
    write(project, source="def area(w, h):\n    return w * h\n")
    project.assert_refused(*PYTEST, because="none of the 2 tests fails")


def test_no_test_at_all(project):
    project.write_files({"shapes.py": AREA})
    project.assert_refused(*PYTEST, because="no test was run")
    project.assert_refused("--", sys.executable, "-m", "unittest", because="no test was run")
    project.assert_refused("--", "true", because="names no test")


def test_mistakes_in_the_command(project):
    write(project)
    project.assert_refused(because="no command")
    project.assert_refused("--", "no-such-runner", because="no-such-runner")
    project.assert_refused("--cases=.", "--", "true", because="has no cases")
    project.assert_refused("--compare=blanks", *PYTEST, because="only for --cases")
    project.assert_refused("--exclude=shapes.py", *PYTEST, because="no source that darn may patch")


def test_tests_that_cannot_be_loaded(project):
    project.write_files({"shapes.py": AREA, "test_shapes.py": "import no_such_package\n"})
    project.assert_refused(*PYTEST, because="(?s)cannot be loaded.*no_such_package")


def test_a_flaky_test_is_set_aside(project):
    flaky = """
def test_flaky():
    with open("turns", "a") as turns:
        turns.write("x")
        assert turns.tell() % 2
"""
    write(project, flaky)
    assert "test_flaky is flaky" in project.assert_repaired(*PYTEST)["stderr"]


@pytest.mark.parametrize(
    "body, status",
    [
        ("while area(2, 3) != 6:\n        pass", "hung"),
        ("while area(2, 3) != 6:\n        __import__('time').sleep(1)", "hung"),
        ("while area(2, 3) != 6:\n        print('x' * 10**7)", "flooded"),
        ("hoard = []\n    while area(2, 3) != 6:\n        hoard.append(bytes(10**8))", "greedy"),
        ("area(2, 3) == 6 or __import__('os')._exit(0)", "crashed"),
    ],
    ids=["spins", "sleeps", "floods", "hoards", "exits"],
)
@pytest.mark.slow
def test_a_test_that_misbehaves_is_named(project, body, status):
    write(project, f"\ndef test_wild():\n    {body}\n")
    flags = ["--memory=1G", "--timeout=1s" if status == "hung" else "--timeout=1m", "--generators=none"]
    report = project.assert_repaired(*flags, f"--candidate={project.diff()}", *PYTEST)
    assert report["failing"][-1]["status"] == status


def test_a_test_that_forks_without_end_is_named(project):
    # It stops far past darn's limit, so that a broken limit fails this test and spares the machine.
    forks = """
def test_forks():
    import os, time
    for _ in range(2000):
        if not os.fork():
            break
    time.sleep(60)
"""
    write(project, forks)
    done = project.darn("fix", "--budget=3s", "--timeout=5s", *PYTEST)
    assert done.returncode in (1, 2)
    assert "too many processes" in done.stderr


def test_the_tests_touch_neither_files_nor_the_network(project, tmp_path):
    outside = tmp_path / "outside"
    with socket.create_server(("127.0.0.1", 0)) as server:
        reaching = f"""
def test_reaches():
    import contextlib, socket
    with contextlib.suppress(OSError):
        open({str(outside)!r}, "w").close()
    with contextlib.suppress(OSError):
        socket.create_connection({server.getsockname()!r}, 1).close()
    open("left_behind", "w").close()
"""
        server.setblocking(False)
        write(project, reaching)
        project.assert_repaired(*PYTEST)
        assert not outside.exists() and not (project.root / "left_behind").exists()
        with pytest.raises(BlockingIOError):
            server.accept()

        project.lay()
        project.darn("locate", "--locators=spectrum", "--network", *PYTEST)
        server.accept()[0].close()


@pytest.mark.parametrize(
    "name, text",
    [
        ("crlf", b"def area(w, h):\r\n    return w + h\r\n"),
        ("tabs", b"def area(w, h):\n\treturn w + h\n"),
        ("bom", b"\xef\xbb\xbfdef area(w, h):\n    return w + h\n"),
        ("latin-1", b"# coding: latin-1\ndef area(w, h):\n    caf\xe9 = w  # \xe9t\xe9\n    return caf\xe9 + h\n"),
        ("korean", "def area(가로, 세로):\n    return 가로 + 세로\n".encode()),
        ("no final newline", b"def area(w, h):\n    return w + h"),
    ],
)
def test_only_the_patched_bytes_change(project, name, text):
    project.root = project.folder / f"my {name} project"
    write(project)
    (project.root / "shapes.py").write_bytes(text)
    assert project.fix("--apply", *PYTEST)["exit"] == 0
    assert (project.root / "shapes.py").read_bytes() == text.replace(b"+", b"*")


def test_new_lines_follow_the_layout_of_the_file(project):
    write(project)
    source = b"def area(w, h):\r\n\ttotal = 0\r\n\tfor _ in range(h):\r\n\t\ttotal += w\r\n\t\treturn total\r\n"
    (project.root / "shapes.py").write_bytes(source)
    assert project.fix("--apply", *PYTEST)["exit"] == 0
    assert (project.root / "shapes.py").read_bytes() == source.replace(b"\t\treturn", b"\treturn")


def processes_with(variable):
    found = []
    for environment in Path("/proc").glob("[0-9]*/environ"):
        try:
            found += [environment.parent.name] * (variable.encode() in environment.read_bytes())
        except OSError:
            continue
    return found


def test_an_interrupt_prints_the_best_so_far_and_leaves_nothing(project, tmp_path):
    write(project, "\ndef test_beyond_repair():\n    assert area(1, 1) == 'one'\n")
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    mark = f"interrupted-{os.getpid()}"
    environment = {**project.environment, "TMPDIR": str(scratch), "MARK": mark}
    command = [DARN, "fix", "--confidence=any", "--budget=10m", *PYTEST]
    controller, terminal = os.openpty()
    with subprocess.Popen(command, cwd=project.root, env={**environment, "TERM": "xterm"}, stderr=terminal) as darn:
        os.close(terminal)
        shown = b""
        while b"best passes 2/3 tests" not in shown:
            shown += os.read(controller, 4096)
        darn.send_signal(signal.SIGINT)
        while b"suspects" not in shown:
            shown += os.read(controller, 4096)
    os.close(controller)
    assert darn.returncode == -signal.SIGINT
    assert b"interrupted" in shown and b"+    return w * h" in shown
    time.sleep(0.1)
    assert (list(scratch.iterdir()), processes_with(mark)) == ([], [])


def test_without_namespaces_it_falls_back_and_says_so(project):
    forbidding = 'echo 0 > /proc/sys/user/max_user_namespaces && exec setpriv --bounding-set=-all "$@"'
    confined = ["unshare", "--user", "--map-root-user", "sh", "-c", forbidding, "sh"]
    write(project)
    if project.run(*confined, "true").returncode:
        pytest.skip("there are no namespaces here to forbid, so the other tests cover the fallback")
    done = project.run(*confined, DARN, "fix", *PYTEST)
    assert done.returncode == 0, done.stderr
    assert "Landlock" in done.stderr and "+    return w * h" in done.stdout
