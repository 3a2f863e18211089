"""A replay is the original run again, with none of its effects; or else it says that it is not."""

import os
import subprocess
import sys

import pytest
from conftest import DARN
from debugger import changes, each


def printed(overview):
    return overview["run"]["output"].strip()


def test_effects_happen_once_and_what_was_read_is_read_again(project, debugger, python):
    project.write(
        """
        import datetime, mmap, os, random, shutil, socket, sqlite3, subprocess, sys, tempfile, time, uuid

        def bump():
            with open("count") as file:
                count = int(file.read()) + 1
            with open("count", "w") as file:
                file.write(str(count))
            return count

        def world():
            seen = [bump(), input(), time.time(), random.SystemRandom().random(), uuid.uuid4().hex, os.getpid()]
            seen += [str(datetime.datetime.now()), sorted(os.listdir("."))]
            seen.append(subprocess.run("echo ran >> log; date +%N", shell=True, capture_output=True).stdout)
            with sqlite3.connect("rows.db") as database:
                database.execute("create table if not exists rows (value)")
                database.execute("insert into rows values (random())")
                seen += database.execute("select * from rows").fetchall()
            with socket.create_server(("127.0.0.1", 0)) as server:
                client = socket.create_connection(("localhost", server.getsockname()[1]))
                client.sendall(os.urandom(4))
                seen.append(server.accept()[0].recv(4))
            with tempfile.TemporaryDirectory() as folder, open(shutil.copy("count", folder), "r+b") as copy:
                seen += [folder, mmap.mmap(copy.fileno(), 0)[:]]
            time.sleep(0.01)
            return seen

        print(world())
        """
    )
    (project.root / "count").write_text("41")
    overview = debugger.start(python, "job.py", stdin="typed\n")
    files = {name: (project.root / name).read_bytes() for name in os.listdir(project.root)}
    assert debugger.frame("show bump")["result"] == "42"
    assert debugger.frame("show <module>")["end"] == "returned"
    assert debugger.ask("execute in world result")["execution"]["value"] == printed(overview)
    assert {name: (project.root / name).read_bytes() for name in os.listdir(project.root)} == files
    assert (files["count"], files["log"]) == (b"42", b"ran\n")


def test_a_set_of_objects_keeps_its_order(project, debugger, python):
    project.write(
        """
        class Node:
            def __init__(self, name):
                self.name = name

        def order():
            names = []
            nodes = set()
            for number in range(200):
                nodes.add(Node(number))
            for node in nodes:
                names.append(node.name)
            print(Node(0))
            return names

        print(order())
        """
    )
    overview = debugger.start(python, "job.py")
    assert debugger.frame("show order")["end"] == "returned"
    assert debugger.ask("execute at 13 names")["execution"]["value"] == printed(overview).splitlines()[-1]


def test_threads_are_replayed_in_their_order(project, debugger, python):
    project.write(
        """
        import random, threading, time
        from concurrent.futures import ThreadPoolExecutor

        finished, lock = [], threading.Lock()

        def step(number):
            return number + 1

        def work(number):
            time.sleep(random.random() / 100)
            for _ in range(3000):
                step(number)
            with lock:
                finished.append(number)
                place = len(finished)
            return place

        def main():
            with ThreadPoolExecutor(4, "pool") as pool:
                places = list(pool.map(work, range(12)))
            return places

        print(main())
        """
    )
    overview = debugger.start(python, "job.py")
    assert debugger.frame("show main")["result"] == printed(overview)
    frame = debugger.frame("break work if number == 7")
    assert frame["thread"].startswith("pool_") and frame["caller"] is None
    assert frame["result"] == printed(overview).strip("[]").split(", ")[7]
    assert debugger.frame("step-into")["arguments"] == {"number": "7"}


def test_a_thread_that_never_yields_does_not_hang_the_program_and_the_doubt_is_told(project, debugger, python):
    project.write(
        """
        import threading, time
        state = {"ready": False}

        def release():
            time.sleep(0.05)
            state["ready"] = True

        def spin():
            threading.Thread(target=release).start()
            while not state["ready"]:
                pass
            return "released"

        print(spin())
        """
    )
    assert printed(debugger.start(python, "job.py")) == "released"
    answer = debugger.ask("show release")
    assert answer["frame"]["replay"] == "doubtful" and "two threads ran at once" in answer["notes"][0]
    assert "may differ from the original run" in debugger.text("show release")


def test_a_server_and_its_client_in_one_program(project, debugger):
    project.write(
        """
        import http.server, threading, urllib.request

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_GET(self):
                body = self.path.upper().encode()
                self.send_response(200)
                self.end_headers()
                self.wfile.write(body)

        def fetch(port, path):
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            return opener.open(f"http://127.0.0.1:{port}/{path}").read()

        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        fetch(server.server_port, "one"), fetch(server.server_port, "two")
        """
    )
    debugger.start(sys.executable, "job.py")
    assert ("body", "b'/TWO'") in changes(debugger.ask("show do_GET#2")["frame"])
    assert debugger.ask("show fetch#2")["frame"]["result"] == "b'/TWO'"


def test_other_processes_run_but_are_not_traced(project, debugger, python):
    project.write(
        """
        import multiprocessing

        def square(number):
            return number * number

        def main():
            with multiprocessing.Pool(1) as pool:
                return pool.map(square, range(4))

        if __name__ == "__main__":
            main()
        """
    )
    overview = debugger.start(python, "job.py")
    assert any("Only the first process is traced" in note for note in overview["notes"])
    assert debugger.ask("show main")["frame"]["result"] == "[0, 1, 4, 9]"


# The journal does not hear getsid, which a replay is refused.
@pytest.mark.parametrize(
    "statement, words",
    [
        ("return unheard()", "gave another result"),
        ("recorded() if libc.getsid(0) > 0 else other()", "made another call"),
        ("_ = libc.getsid(0) > 0 and recorded()", "left out work"),
        ("libc.getsid(0) > 0 and open('start').close()", "left out work"),
        ("print(libc.getsid(0) > 0 and 'yes' or 'nay', flush=True)", "wrote other bytes"),
        ("open('start' if libc.getsid(0) > 0 else 'job.py')", "with other arguments"),
    ],
)
def test_a_replay_that_diverges_says_so(project, debugger, statement, words):
    project.write(
        f"""
        import ctypes
        libc = ctypes.CDLL(None)

        def unheard():
            return libc.getsid(0)

        def recorded(): pass
        def other(): pass

        def main():
            {statement}

        main()
        """
    )
    (project.root / "start").touch()
    debugger.start(sys.executable, "job.py")
    answer = debugger.ask("show main")
    assert answer["frame"]["replay"] == "diverged" and words in answer["notes"][0]
    assert "DIVERGED" in debugger.text("show main").splitlines()[0]


@pytest.mark.parametrize("hang", ["count += 1", "time.sleep(1000)", "re.match('(a*)*b', 'a' * 100)", "tick()"])
def test_a_program_that_hangs_is_stopped_and_can_be_read(project, debugger, hang):
    project.write(
        f"""
        import re, time

        def tick():
            time.sleep(0.01)

        def stuck(count):
            ready = True
            while ready:
                {hang}

        stuck(0)
        """
    )
    overview = debugger.start(sys.executable, "job.py", flags=["--timeout=2s"])
    assert overview["run"]["was_stopped"] and overview["run"]["unfinished"]
    answer = debugger.ask("show stuck")
    assert (answer["frame"]["end"], answer["frame"]["replay"]) == ("unfinished", "partial")
    assert changes(answer["frame"])[0] == ("ready", "True") and hang in each(answer["frame"], "code")
    assert "The recording ends" in answer["notes"][0]


def test_a_program_that_is_stopped_cleans_up(project, debugger):
    project.write("with open('rows', 'w') as file:\n    file.write('kept')\n    while True:\n        pass\n")
    debugger.start(sys.executable, "job.py", flags=["--timeout=2s"])
    assert (project.root / "rows").read_text() == "kept"


def test_a_program_that_waits_for_stdin_is_told_of(project, debugger):
    project.write("def ask():\n    return input()\nask()\n")
    command = [DARN, "trace", "start", "--timeout=2s", "--", sys.executable, "job.py"]
    options = {"cwd": project.root, "env": project.environment, "text": True}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options) as darn:
        text = darn.stdout.read()
    assert "It was in job.py:ask#1" in text and "perhaps for its standard input" in text
    (project.folder / "answers").write_text("yes\n")
    debugger.start(sys.executable, "job.py", flags=[f"--stdin={project.folder / 'answers'}"])
    assert debugger.frame("show ask")["result"] == "'yes'"


def test_a_late_call_is_replayed_from_a_late_snapshot(project, debugger, python):
    """A replay from the start would diverge at once."""
    project.write(
        """
        import ctypes, time

        def tick(number):
            end = time.process_time() + 0.02
            while time.process_time() < end:
                sum(range(10_000))
            return number

        if ctypes.CDLL(None).getsid(0) > 0:
            for number in range(60):
                tick(number)
        """
    )
    debugger.start(python, "job.py")
    assert debugger.ask("show <module>")["frame"]["replay"] == "diverged"
    assert debugger.frame("show tick#-1")["result"] == "59"


def test_the_program_does_not_see_its_snapshots(project, debugger, python):
    project.write(
        """
        import fcntl, os, signal, subprocess, time

        def pause():
            end = time.process_time() + 0.1
            while time.process_time() < end:
                sum(range(10_000))

        signal.signal(signal.SIGCHLD, lambda *_: print("a child"))

        reader = subprocess.Popen(["cat"], stdin=subprocess.PIPE)
        lock = open("lock", "w")
        fcntl.flock(lock, fcntl.LOCK_EX)
        for _ in range(10):
            pause()
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        reader.stdin.close()
        reader.wait()
        lock.close()
        fcntl.flock(open("lock"), fcntl.LOCK_EX | fcntl.LOCK_NB)
        try:
            os.wait()
        except ChildProcessError:
            print("alone")
        """
    )
    assert printed(debugger.start(python, "job.py", flags=["--timeout=30s"])) == "alone"


def test_the_recording_stops_at_its_limit_and_the_program_goes_on(project, debugger):
    project.write("def tick(n):\n    return n\nprint(sum(tick(n) for n in range(1000)))\n")
    overview = debugger.start(sys.executable, "job.py", flags=["--max-calls=100"])
    assert printed(overview) == "499500" and any("Only the first 100 calls" in note for note in overview["notes"])
    assert debugger.frame("show tick#40")["result"] == "39"


def test_arrays_and_their_threads(project, debugger):
    pytest.importorskip("numpy")
    project.write(
        """
        import time
        import numpy

        def product(size):
            end = time.process_time() + 0.3
            while time.process_time() < end:
                sum(range(10_000))
            matrix = numpy.random.default_rng().random((size, size))
            matrix[size // 2, size // 2] = 0
            numpy.save("matrix.npy", matrix)
            return float((numpy.load("matrix.npy") @ matrix).sum())

        print([product(400) for _ in range(3)][-1])
        """
    )
    overview = debugger.start(sys.executable, "job.py")
    frame = debugger.frame("show product#3")
    assert frame["result"] == printed(overview)
    assert changes(frame)[-1][1].endswith("(changed inside)")
