"""A program that needs no repair has the same output, errors and status under darn."""

import sys

import pytest

PROGRAMS = {
    "what it can see of itself": """
        import dis, gc, os, sys, threading
        before = set(sys.modules)
        def work(table):
            try:
                return table["a"]
            except KeyError:
                return hasattr(Lazy(), "x")
        class Lazy:
            x = property(lambda self: self.missing)
        print(work({}), sorted(set(sys.modules) - before), sorted(before), sys.path, sys.meta_path[-1])
        print(sys.gettrace(), sys.getprofile(), sys.getrecursionlimit(), threading.active_count())
        print(work.__code__.co_code, len(os.listdir("/proc/self/fd")), sorted(vars(__builtins__)))
    """,
    "it has no children, and hears of none": """
        import contextlib, os, signal
        signal.signal(signal.SIGCHLD, lambda *event: print("a child"))
        os.register_at_fork(before=lambda: print("a fork"))
        with contextlib.suppress(KeyError):
            {}["a"]
        try:
            os.wait()
        except ChildProcessError:
            print("no children")
    """,
    "clean-up that runs in a look ahead happens once": """
        import os
        class Swallow:
            def __enter__(self): pass
            def __exit__(self, *error):
                with open("log", "a") as log:
                    log.write("exit\\n")
                os.mkdir(f"folder{len(os.listdir('.'))}")
                print("exit", flush=True)
                return True
        for n in range(2):
            with Swallow():
                1 // 0
        print(open("log").read(), sorted(os.listdir(".")))
    """,
    "an exception that is turned into another": """
        class ConfigError(Exception): pass
        try:
            {}["port"]
        except KeyError as error:
            raise ConfigError("no port") from error
    """,
    "mocks see none of darn's calls": """
        import contextlib
        from unittest import mock
        names = ["builtins.open", "os.stat", "os.listdir", "os.getpid", "os.path.join", "time.monotonic"]
        with contextlib.ExitStack() as stack:
            mocks = [stack.enter_context(mock.patch(name, side_effect=RuntimeError)) for name in names]
            with contextlib.suppress(KeyError):
                {}["a"]
        print([each.call_count for each in mocks])
    """,
    "garbage is the program's own": """
        import contextlib, gc
        gc.collect()
        with contextlib.suppress(KeyError):
            {}["a"]
        print(gc.collect())
    """,
    "a refusal in another process": """
        from concurrent.futures import ProcessPoolExecutor
        def check(n):
            raise ValueError("refused")
        if __name__ == "__main__":
            with ProcessPoolExecutor(1) as pool:
                pool.submit(check, 1).result()
    """,
    "an exception thrown into a generator that has not begun": """
        def source():
            yield 1
        source().throw(ValueError("stop"))
    """,
    "handlers that decide by what the sandbox lacks": """
        import queue, subprocess, threading
        answers = queue.Queue()
        class Asks:
            def __enter__(self): pass
            def __exit__(self, *error):
                return subprocess.run("true").returncode == 0
        def cleans_up():
            try:
                1 // 0
            finally:
                subprocess.run("true")
                return "cleaned"
        with Asks():
            {}["a"]
        print(cleans_up())
        threading.Timer(0.3, answers.put, [True]).start()
        try:
            [][0]
        except IndexError:
            if not answers.get(timeout=1):
                raise
    """,
    "a signal's exception is never lost": """
        import signal
        def on_alarm(*event):
            raise TimeoutError
        signal.signal(signal.SIGALRM, on_alarm)
        for turn in range(30):
            compiled = compile("try: {}[0]\\nexcept KeyError: pass", __file__, "exec")
            try:
                signal.setitimer(signal.ITIMER_REAL, 0.0005)
                for _ in range(10**6):
                    exec(compiled.replace())
                print("lost")
            except TimeoutError:
                pass
    """,
    "it has run out of descriptors": """
        import contextlib, os, resource
        resource.setrlimit(resource.RLIMIT_NOFILE, (16, 16))
        with contextlib.suppress(OSError):
            while True:
                last = os.dup(0)
        with contextlib.suppress(KeyError):
            {}["a"]
        os.close(last)  # for a build that counts its lines
    """,
    "a missing file": "open('absent')\n",
    "a missing module": "import absent\n",
    "a library that lacks a function": "import os\nos.absent()\n",
    "an interrupt": "import signal\nsignal.raise_signal(signal.SIGINT)\n",
    "a failed assertion": "assert 1 > 2, 'order'\n",
    "a task whose waiter handles it": """
        import asyncio
        async def work():
            await asyncio.sleep(0)
            return 1 // 0
        async def main():
            task = asyncio.ensure_future(work())
            await asyncio.sleep(0.02)
            try:
                await task
            except ZeroDivisionError:
                print("handled")
        asyncio.run(main())
    """,
    "unittest reports an error": """
        import io, unittest
        class Test(unittest.TestCase):
            def test_error(self):
                {}["a"]
            def test_expected(self):
                with self.assertRaises(ZeroDivisionError):
                    1 // 0
        result = unittest.main(exit=False, testRunner=unittest.TextTestRunner(io.StringIO())).result
        print(len(result.errors), result.testsRun)
    """,
    "a tracer of its own sees every line": """
        import sys
        def work():
            try:
                1 // 0
            except ZeroDivisionError:
                return 1
        def tracer(frame, event, argument):
            print(frame.f_code.co_name, event, frame.f_lineno)
            return tracer
        work()
        sys.settrace(tracer)
        work()
        sys.settrace(None)
        sys.setprofile(tracer)
        work()
        sys.setprofile(None)
    """,
    "a child interpreter and a forked worker": """
        import multiprocessing, subprocess, sys
        def work(n):
            try:
                return 6 // n
            except ZeroDivisionError:
                return None
        if __name__ == "__main__":
            for method in ("fork", "spawn"):
                with multiprocessing.get_context(method).Pool(1) as pool:
                    print(pool.map(work, [0, 1]), flush=True)
            subprocess.run([sys.executable, "-c", "print('child')"])
    """,
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_is_unseen(project, python, name):
    project.write(PROGRAMS[name])
    project.assert_unseen(python, "job.py")


def test_the_users_own_sitecustomize_still_runs(project, python):
    project.write(
        "import sitecustomize\nprint(sitecustomize.NAME)\n", site__sitecustomize="NAME = 'own'\nprint('hello')\n"
    )
    project.environment["PYTHONPATH"] = str(project.root / "site")
    assert project.assert_unseen(python, "job.py").stdout == "hello\nown\n"


def test_pdb(project, python):
    project.write(PROGRAMS["an exception that is turned into another"].replace("try:", "breakpoint()\n        try:"))
    got = project.assert_unseen(python, "job.py", stdin="next\nnext\nnext\nwhere\ncontinue\n")
    assert "KeyError: 'port'" in got.stdout


def test_coverage(project):
    project.write(
        PROGRAMS["clean-up that runs in a look ahead happens once"] + "\n        def unused():\n            pass\n"
    )
    measure = f"{sys.executable} -m coverage run --branch job.py && {sys.executable} -m coverage report -m"
    assert "job.py" in project.assert_unseen("sh", "-c", measure).stdout


def test_cloudpickle_sends_a_healed_function_to_a_plain_interpreter(project):
    project.write(
        """
        import cloudpickle, subprocess, sys
        def work(n):
            return «6 // n→6 // (n or 1)»
        print(work(0), flush=True)
        load = "import pickle, sys; print(pickle.load(sys.stdin.buffer)(0))"
        subprocess.run([sys.executable, "-E", "-c", load], input=cloudpickle.dumps(work), check=True)
        """
    )
    project.assert_healed(sys.executable, "job.py")
