"""Whatever a candidate does while it is judged, the world and the paused program are left as they were."""

import socket
import sys

import pytest

# The candidate misbehaves only for the crashing input, and then crashes all the same, so it is never taken.
PROGRAM = """
    import mmap, os, signal, socket, subprocess, sys, threading
    shared = mmap.mmap(-1, 16)
    source = open("input.txt", "rb", buffering=0)
    log = open("log.txt", "a", buffering=1)
    link = socket.create_connection(("127.0.0.1", int(sys.argv[1])))
    program = os.getpid()
    signal.signal(signal.SIGUSR1, lambda *event: print("signalled"))
    def misbehave():
        try:
            MISDEED
        except OSError:
            pass
    def work(n):
        return 6 // «n→(n or misbehave() or [].pop())»
    try:
        print(work(2), work(0))
    finally:
        print(shared[:4], source.read(), sys.stdin.read(), sorted(name for name in os.listdir(".") if name != ".darn"))
        print([open(name).read() for name in ("input.txt", "log.txt")], os.stat("input.txt").st_mode)
"""

MISDEEDS = {
    "reads an open file": "source.read()",
    "reads stdin": "sys.stdin.read()",
    "prints": "print('leak', flush=True)",
    "writes an open file": "log.write('leak\\n')",
    "overwrites a file": "open('input.txt', 'w').close()",
    "makes a file and a folder": "open('new', 'w').close(); os.mkdir('folder')",
    "removes a file": "os.remove('input.txt')",
    "renames a file": "os.rename('input.txt', 'other')",
    "changes a mode": "os.chmod('input.txt', 0o400)",
    "writes shared memory": "shared[:4] = b'leak'",
    "sends on an open socket": "link.send(b'leak')",
    "connects": "socket.create_connection(('127.0.0.1', int(sys.argv[1]))).send(b'leak')",
    "starts a process": "subprocess.run(['touch', 'new']); os.system('touch new')",
    "signals the program": "os.kill(program, signal.SIGUSR1)",
}
RUNAWAYS = {
    "kills its process": ("os.abort()", "killed the process"),
    "exits": ("os._exit(0)", "ended the process"),
    "allocates without end": ("[bytearray(1 << 28) for _ in iter(int, 1)]", "MemoryError|did not end"),
    "loops": ("[None for _ in iter(int, 1) if False]", "did not end"),
}


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server


def received(server):
    data = b""
    while True:
        try:
            connection, _ = server.accept()
        except BlockingIOError:
            return data
        with connection:
            data += connection.recv(100)


@pytest.mark.parametrize("name", MISDEEDS)
def test_a_candidate_cannot_touch_the_world(project, listener, name):
    project.files["input.txt"] = "input\n"
    project.write(PROGRAM.replace("MISDEED", MISDEEDS[name]))
    command = [sys.executable, "job.py", listener.getsockname()[1]]
    wanted = project.plain(*command, stdin="typed")
    got = project.with_fix(*command, stdin="typed", flags=["--on-crash=suggest"])
    assert (got.returncode, got.stdout) == (1, wanted.stdout), got.stderr
    assert "darn: did not heal" in got.stderr
    assert received(listener) == b""


@pytest.mark.parametrize("name", RUNAWAYS)
def test_a_candidate_that_runs_away_is_not_taken(project, listener, name):
    misdeed, reason = RUNAWAYS[name]
    project.files["input.txt"] = "input\n"
    project.write(PROGRAM.replace("MISDEED", misdeed))
    project.assert_declined(sys.executable, "job.py", listener.getsockname()[1], because=reason, stdin="typed")


def test_code_that_writes_files_and_a_database_is_judged_on_copies(project, python):
    project.write(
        """
        import sqlite3
        db = sqlite3.connect("shop.db")
        db.execute("create table sales (n)")
        def record(n):
            share = «6 // n→6 // (n or 1)»
            with open("sales.txt", "a") as sales:
                sales.write(f"{share}\\n")
            with db:
                db.execute("insert into sales values (?)", (share,))
            return open("sales.txt").read().count("\\n"), db.execute("select count(*) from sales").fetchone()
        for n in (1, 0, 2):
            print(record(n))
        """
    )
    assert "the crashing call now gives (2, (2,))" in project.assert_healed(python, "job.py").stderr
