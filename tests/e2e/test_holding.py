"""A person's say: --on-crash=hold with `darn resume`, --on-crash=ask on a terminal, and --notify."""

import contextlib
import fcntl
import json
import os
import pty
import select
import signal
import socket
import struct
import subprocess
import tempfile
import termios
import time
from pathlib import Path

import pytest
from conftest import DARN, INTERPRETERS, Project

PATIENCE = 60  # only a test that fails waits this long
PYTHON = INTERPRETERS[max(INTERPRETERS)]
JOB = """
    import rates

    def price(row):
        return row["net"] * rates.factor(row) + row["fee"]

    def main():
        for row in [{"net": 10, "fee": 1}, {"net": 20}, {"net": 30, "fee": 2}, {"net": 40}]:
            print("priced", price(row), flush=True)

    if __name__ == "__main__":
        main()
"""
RATES = """
    def factor(row):
        return 2

    def unused(row):
        return row["a"]
"""
FEE, FEE_FIXED = 'row["fee"]', 'row.get("fee", 5)'
FIXED_OUTPUT = "priced 21\npriced 45\npriced 62\npriced 85\n"
# No patch is taken without a person, however sure darn is of it.
UNSURE = "--max-heals=0"


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path / ("deep" * 30))  # too long a path for a socket's address
    project.write(JOB, rates=RATES)
    return project


def edit(project, old, new, name="job.py"):
    path = project.root / name
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def record(project, *words):
    return json.loads(project.darn("show", "--json", *words).stdout)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Running:
    """A program under darn in a session of its own, with what it has said so far on one descriptor."""

    def __init__(self, process, descriptor):
        self.process, self.descriptor = process, descriptor
        self.said = ""
        self._seen = 0

    def _read(self):
        assert select.select([self.descriptor], [], [], PATIENCE)[0], self.said
        try:
            more = os.read(self.descriptor, 65536)
        except OSError:  # how a terminal ends
            more = b""
        self.said += more.decode(errors="replace").replace("\r\n", "\n")
        return more

    def expect(self, text):
        """All that it says up to the next `text`."""
        while text not in self.said[self._seen :]:
            assert self._read(), self.said
        start, self._seen = self._seen, self.said.index(text, self._seen) + len(text)
        return self.said[start : self._seen]

    def type(self, keys):
        os.write(self.descriptor, keys.encode())

    def finish(self):
        while self._read():
            pass
        output = self.process.communicate(timeout=PATIENCE)[0]
        return self.process.returncode, output


@pytest.fixture
def start(project):
    processes = []

    def start(flags, python, **options):
        options = {"stdout": subprocess.PIPE, "text": True, "start_new_session": True, **options}
        command = [DARN, "run", *flags, "--", python, "job.py"]
        processes.append(subprocess.Popen(command, cwd=project.root, env=project.environment, **options))
        return processes[-1]

    yield start
    for process in processes:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()


@pytest.fixture
def hold(start):
    def hold(*flags, python=PYTHON):
        process = start(["--on-crash=hold", *flags], python, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE)
        running = Running(process, process.stderr.fileno())
        running.expect("--crash\n")
        return running

    return hold


@pytest.fixture
def on_terminal(start, project):
    project.environment.pop("VISUAL", None)
    project.environment.pop("EDITOR", None)
    ours, theirs = pty.openpty()

    def on_terminal(*flags, python=PYTHON, typed_ahead=b"", stdin=theirs):
        os.write(ours, typed_ahead)
        make_controlling = lambda: fcntl.ioctl(2, termios.TIOCSCTTY, 0)  # noqa: E731
        process = start(flags, python, stdin=stdin, stderr=theirs, preexec_fn=make_controlling)
        os.close(theirs)
        return Running(process, ours)

    yield on_terminal
    os.close(ours)


def family_of(pid):
    processes = [path for path in Path("/proc").iterdir() if path.name.isdigit()]
    found = []
    for path in processes:
        with contextlib.suppress(OSError):
            if os.getsid(int(path.name)) == pid and "State:\tZ" not in (path / "status").read_text():
                found.append(path)
    return found


def test_a_held_program_is_shown_and_goes_on_with_a_choice(project, hold, python):
    running = hold(UNSURE, python=python)
    assert " held " in project.darn("log").stdout
    shown = project.darn("show").stdout
    for part in ("job.py:4 in price", "row = {'net': 20}", "in main", "choice 1", "gives", "branches reached"):
        assert part in shown
    held = record(project)
    assert 1 < len(held["choices"]) <= 3
    assert "still held" in project.darn("forget", held["id"]).stderr

    done = project.darn("resume", "--choice=2")
    assert done.returncode == 0, done.stderr
    status, output = running.finish()
    assert (status, output.splitlines()[1]) == (0, f"priced {held['choices'][1]['evidence']['result']}")
    healed = record(project, held["id"])
    assert (healed["outcome"], healed["patch"]["chosen"]) == ("healed", True)
    assert project.darn("apply").returncode == 0
    assert project.run(python, "job.py").stdout == output


def test_it_goes_on_with_the_source_as_edited(project, hold, python):
    running = hold("--generators=none", "--patch=out.diff", python=python)
    edit(project, FEE, FEE_FIXED)
    done = project.darn("resume")
    assert "now gives 45" in done.stdout, done.stderr
    assert running.finish() == (0, FIXED_OUTPUT)
    assert record(project)["applied"]
    assert not (project.root / "out.diff").exists()
    assert "in the source already" in project.darn("apply").stdout
    assert project.darn("revert").returncode == 0
    assert FEE in (project.root / "job.py").read_text()


def test_the_edit_may_be_in_a_file_that_is_not_on_the_stack(project, hold):
    edit(project, "return 2", "return {10: 2}.get(row['net'])", "rates.py")
    edit(project, FEE, "1")
    running = hold("--generators=none")
    edit(project, "get(row['net'])", "get(row['net'], 3)", "rates.py")
    done = project.darn("resume", "--accept")
    assert done.returncode == 0, done.stderr
    assert running.finish() == (0, "priced 21\npriced 61\npriced 91\npriced 121\n")


@pytest.mark.parametrize(
    ("old", "new", "flags", "cause"),
    [
        (FEE, FEE, [], "has been edited"),
        (FEE, FEE, ["--choice=1"], "no choice 1"),
        (FEE, "row.get(", ["--accept"], "does not compile"),
        (FEE, "\0", ["--accept"], "null bytes"),
        (FEE, 'row["fees"]', ["--accept"], "KeyError: 'fees'"),
        (FEE, 'row.get("fee") or __import__("os").abort()', [], "not resumed"),
        ("def main():\n", 'def main():\n    print("began")\n    globals()["price"] = len\n', ["--accept"], "exactly"),
        (FEE, 'row.get("fee", 5) + 1', [], "add --accept"),
    ],
)
def test_a_bad_edit_is_refused_and_harms_nothing(project, hold, old, new, flags, cause):
    original = (project.root / "job.py").read_text()
    running = hold("--generators=none")
    edit(project, old, new)
    done = project.darn("resume", *flags)
    assert (done.returncode, done.stdout) == (1, "")
    assert cause in done.stderr
    assert "still held" in done.stderr
    (project.root / "job.py").write_text(original.replace(FEE, FEE_FIXED))
    assert project.darn("resume").returncode == 0
    assert running.finish() == (0, FIXED_OUTPUT)


def test_a_difference_is_shown_and_can_be_accepted(project, hold):
    running = hold("--generators=none")
    edit(project, FEE, 'row.get("fee", 5) + 1')
    refused = json.loads(project.darn("resume", "--json").stdout)
    assert refused["result"] == "unaccepted"
    assert refused["patch"]["evidence"]["counterexample"]["input"].startswith("price(row=")
    assert "differs" in project.darn("resume", "--accept").stdout
    assert running.finish() == (0, "priced 21\npriced 46\npriced 63\npriced 86\n")
    assert "differs" in project.darn("show").stdout


def test_a_choice_does_not_undo_an_edit_that_was_left(project, hold):
    running = hold(UNSURE, "--patch=out.diff")
    edit(project, "    main()", "    main()  # to do")
    assert project.darn("resume", "--choice=1").returncode == 0
    status, output = running.finish()
    assert "goes on without that" in running.said
    assert project.run("git", "apply", "out.diff").returncode == 0
    assert "# to do" in (project.root / "job.py").read_text()
    assert (status, output) == (0, project.run(PYTHON, "job.py").stdout)


def test_heals_before_and_after_an_edit_all_stay(project, hold, python):
    source = """
        def first(row):
            return «row["a"]→row.get("a", 1)»
        def second(row):
            return row["b"]



        def third(row):
            return row["c"]
        for row in [{"a": 0, "b": 0, "c": 0}, {"b": 0, "c": 0}, {"c": 0}, {}, {}]:
            print(first(row), second(row), third(row), flush=True)
    """
    project.write(source)
    running = hold("--generators=none", f"--candidate={project.diff()}", "--patch=out.diff", python=python)
    edit(project, 'row["b"]', 'row.get("b", 2)')
    assert project.darn("resume").returncode == 0
    running.expect("--crash\n")
    edit(project, 'row["c"]', 'row.get("c", 3)')
    assert project.darn("resume").returncode == 0
    status, output = running.finish()
    assert (status, output) == (0, "0 0 0\n1 0 0\n1 2 0\n1 2 3\n1 2 3\n")

    edited = (project.root / "job.py").read_text()
    assert project.run("git", "apply", "out.diff").returncode == 0
    assert project.run(python, "job.py").stdout == output
    (project.root / "job.py").write_text(edited)
    assert project.darn("apply").returncode == 0
    assert project.run(python, "job.py").stdout == output


@pytest.mark.parametrize("change", ["", " + 1"])
def test_a_worker_that_crashes_later_gets_the_edit_too(project, hold, python, change):
    one_after_another = "    import os\n    os.fork() and os.wait()\n    main()\n"
    edit(project, "    main()\n", one_after_another)
    running = hold("--generators=none", "--patch=out.diff", python=python)
    edit(project, FEE, FEE_FIXED + change)
    edit(project, "import rates\n", "import rates\n# the lines move\n")
    assert project.darn("resume", "--accept").returncode == 0
    if change:  # a difference is for a person to accept each time
        running.expect("--crash\n")
        assert project.darn("resume", "--choice=1", "--accept").returncode == 0
    status, output = running.finish()
    assert (status, output.splitlines()[:4]) == (0, output.splitlines()[4:]), running.said
    assert "note" not in running.said
    assert not (project.root / "out.diff").exists()


@pytest.mark.parametrize("flag", ["--crash", "--wait=1ms"])
def test_it_can_be_let_crash(project, hold, flag):
    plain = project.plain(PYTHON, "job.py")
    running = hold(UNSURE, *([flag] if flag != "--crash" else []))
    if flag == "--crash":
        assert project.darn("resume", flag).returncode == 0
    assert running.finish() == (1, plain.stdout)
    assert running.said.endswith(plain.stderr)
    assert record(project)["outcome"] == "declined"
    assert "not of a held program" in project.darn("resume", record(project)["id"]).stderr


def test_nothing_wakes_while_it_is_held(hold):
    running = hold(UNSURE, "--wait=forever")

    def switches():
        texts = [(path / "status").read_text() for path in family_of(running.process.pid)]
        return [line for text in texts for line in text.splitlines() if "ctxt_switches" in line or "State" in line]

    def is_asleep():
        before = switches()
        time.sleep(1.1)
        return before == switches() and not any("running" in line for line in before)

    wait_until(is_asleep)
    assert running.process.poll() is None


@pytest.mark.parametrize("kill", [os.kill, os.killpg])
@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_the_engine_goes_with_a_program_that_is_killed(project, hold, kill, number):
    running = hold(UNSURE)
    kill(running.process.pid, number)
    assert running.finish()[0] == -number
    wait_until(lambda: not family_of(running.process.pid))
    assert record(project)["outcome"] == "ended"
    assert not list((project.root / ".darn").glob("held-*"))


def test_a_held_program_handles_its_signals(project, hold):
    edit(project, "import rates", "import os, rates, signal; signal.signal(15, lambda *_: os.write(2, b'handled'))")
    running = hold("--generators=none")
    os.killpg(running.process.pid, signal.SIGTERM)
    running.expect("handled")
    edit(project, FEE, FEE_FIXED)
    assert project.darn("resume").returncode == 0
    assert running.finish() == (0, FIXED_OUTPUT)


def test_one_of_several_must_be_named(project, hold):
    both = [hold(UNSURE), hold(UNSURE)]
    assert "2 programs are held" in project.darn("resume", "--choice=1").stderr
    for each in json.loads(project.darn("log", "--json").stdout)["records"]:
        if each["outcome"] == "held":
            assert project.darn("resume", each["id"], "--choice=1").returncode == 0
    assert [running.finish()[0] for running in both] == [0, 0]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can be another user")
def test_another_user_is_refused(project, hold):
    nobody = 65534
    with tempfile.TemporaryDirectory() as shared:
        os.chmod(shared, 0o755)
        store = Path(shared, "store")
        running = hold(UNSURE, f"--store={store}")
        as_nobody = {"cwd": shared, "preexec_fn": lambda: os.setuid(nobody), "executable": "/proc/self/fd/0"}

        def resume():
            with open(DARN, "rb") as program:  # the other user may have no way to the build's folder
                command = ["darn", "resume", f"--store={store}", "--choice=1"]
                return subprocess.run(command, stdin=program, capture_output=True, text=True, **as_nobody)

        for _ in ("with the store private", "with the store open to all"):
            done = resume()
            assert done.returncode == 2
            assert "only the user who runs a program" in done.stderr
            for path in [store, *store.iterdir()]:
                path.chmod(0o777)

        with socket.socket(socket.AF_UNIX) as caller:
            os.seteuid(nobody)
            try:
                caller.connect(str(next(store.glob("held-*"))))
            finally:
                os.seteuid(0)
            body = json.dumps({"v": 1, "type": "crash"}).encode()
            caller.sendall(struct.pack("<I", len(body)) + body)
            assert json.loads(caller.makefile("rb").read()[4:])["result"] == "refused"
        assert project.darn("resume", f"--store={store}", "--choice=1").returncode == 0
        assert running.finish()[0] == 0


def test_a_terminal_is_asked_by_default_and_keeps_its_input(project, on_terminal, python):
    edit(project, "    main()\n", "    main()\n    print(input())\n")
    running = on_terminal(UNSURE, python=python)
    question = running.expect("darn> ")
    for part in ("row = {'net': 20}", "choice 1", "choice 2", "gives", "not known"):
        assert part in question
    running.type("what\n")
    running.expect("not one of the answers")
    running.type("9\n")
    running.expect("no choice 9")
    running.type("1\nfor the program\n")
    status, output = running.finish()
    assert (status, output.count("priced"), output.splitlines()[-1]) == (0, 4, "for the program")


@pytest.mark.parametrize("keys", ["\x03", "\x04", "c\n", "1\x03"])
def test_the_person_lets_it_crash_as_it_would_have(project, on_terminal, keys):
    project.environment["NO_COLOR"] = "1"
    plain = project.plain(PYTHON, "job.py")
    running = on_terminal(UNSURE)
    modes = termios.tcgetattr(running.descriptor)
    running.expect("darn> ")
    running.type(keys)
    assert running.finish() == (1, plain.stdout)
    assert running.said.endswith(plain.stderr)
    assert termios.tcgetattr(running.descriptor) == modes


def test_the_person_edits_in_their_editor(project, on_terminal):
    project.environment.update(VISUAL="""sed -i 's/row\\["fee"]/row.get("fee", 5)/'""", EDITOR="false")
    running = on_terminal("--generators=none")
    running.expect("darn> ")
    running.type("e\n")
    assert running.finish() == (0, FIXED_OUTPUT)


def test_the_person_edits_elsewhere_and_is_asked_about_a_difference(project, on_terminal):
    running = on_terminal("--generators=none")
    running.expect("darn> ")
    running.type("e\n")
    assert "job.py elsewhere" in running.expect("darn> ")
    edit(project, FEE, 'row.get("fee", 5) + 1')
    for answer in ("\n", "y\n"):
        running.type("\n")
        assert "differs" in running.expect("[y/N] ")
        running.type(answer)
    assert running.finish() == (0, "priced 21\npriced 46\npriced 63\npriced 86\n")


def test_what_was_typed_ahead_is_left_for_the_program(project, on_terminal):
    edit(project, "    main()\n", "    main()\n    print(input())\n")
    running = on_terminal(UNSURE, typed_ahead=b"c\n")
    assert "typed ahead" in running.expect("--crash\n")
    assert project.darn("resume", "--choice=1").returncode == 0
    assert running.finish()[1].endswith("\nc\n")


def test_a_question_can_be_answered_from_another_terminal(project, on_terminal):
    running = on_terminal(UNSURE)
    running.expect("darn> ")
    assert project.darn("resume", "--choice=1").returncode == 0
    assert running.finish()[0] == 0


def test_workers_ask_one_at_a_time(project, on_terminal):
    edit(project, "    main()\n", "    import os\n    child = os.fork()\n    main()\n    child and os.wait()\n")
    running = on_terminal(UNSURE)
    for _ in range(2):
        assert running.expect("darn> ").count("paused the program") == 1
        running.type("1\n")
    status, output = running.finish()
    assert (status, output.count("priced")) == (0, 8)


def test_nobody_is_asked_where_stdin_is_not_the_terminal(on_terminal):
    running = on_terminal(UNSURE, stdin=subprocess.DEVNULL)
    assert running.finish()[0] == 1
    assert "darn> " not in running.said


def test_asking_needs_a_terminal(project):
    done = project.darn("run", "--on-crash=ask", UNSURE, "--", PYTHON, "job.py", start_new_session=True)
    assert done.returncode == 1
    assert "no terminal to ask at" in done.stderr


def test_a_store_that_cannot_be_made_holds_nothing(project):
    (project.root / ".darn").write_text("")
    done = project.darn("run", "--on-crash=hold", "--generators=none", "--", PYTHON, "job.py")
    assert done.returncode == 1
    assert "could not be held" in done.stderr


def test_notify_hears_of_the_hold_and_the_heal_and_may_answer(project):
    command = f"cat >> events; echo noise; {DARN} resume --choice=1 2>/dev/null; true"
    done = project.darn("run", "--on-crash=hold", UNSURE, f"--notify={command}", "--", PYTHON, "job.py")
    assert (done.returncode, done.stdout.count("priced"), "noise" in done.stdout) == (0, 4, False)
    held, healed = map(json.loads, (project.root / "events").read_text().splitlines())
    assert (held["event"], healed["event"]) == ("held", "healed")
    assert held["record"]["frames"][0]["values"] == {"row": "{'net': 20}"}
    assert healed["record"]["patch"]["diff"] == held["record"]["choices"][0]["diff"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [("exit 3", "exited with 3"), ("kill 0", "killed by signal"), ("sleep 1000", "stopped after")],
)
@pytest.mark.slow
def test_notify_cannot_harm_the_run(project, command, cause):
    project.write(JOB.replace(FEE, f"«{FEE}→{FEE_FIXED}»"))
    assert cause in project.assert_healed(PYTHON, "job.py", flags=[f"--notify={command}"]).stderr
