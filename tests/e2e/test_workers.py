"""Many threads and processes at one bug, and crashes at awkward moments."""

import json
import os
import signal
import sys
from pathlib import Path

import pytest
from services import Started, records, wait_until

POOL = """
    import multiprocessing, sys

    FEES = {"air": 9}

    def fee(kind):
        return «FEES[kind]→FEES.get(kind, 0)»

    def work(barrier, results, number):
        barrier.wait()
        results.put((number, fee("rail")))

    if __name__ == "__main__":
        context = multiprocessing.get_context(sys.argv[1])
        barrier, results = context.Barrier(8), context.SimpleQueue()
        workers = [context.Process(target=work, args=(barrier, results, number)) for number in range(8)]
        for worker in workers:
            worker.start()
        for worker in workers:
            worker.join()
        print(sorted(results.get() for worker in workers if worker.exitcode == 0))
"""


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_eight_workers_repair_a_bug_once(project, python, method):
    project.write(POOL)
    done = project.assert_healed(python, "job.py", method, flags=["--max-heals=1"])
    assert (done.stderr.count("  patch  "), done.stderr.count("from another process")) == (1, 7)
    assert [each["times"] for each in records(project)] == [8]
    again = project.darn("run", "--generators=none", "--", python, "job.py", method)
    assert (again.stdout, again.stderr.count("darn: ")) == (done.stdout, 1)


def test_a_wrong_patch_is_found_out_in_a_worker_that_is_about_to_exit(project):
    project.write(POOL.replace("FEES.get(kind, 0)", "0"))
    done = project.with_fix(sys.executable, "job.py", "fork")
    assert done.stdout == "[]\n" and "changes what a working input gives" in done.stderr


def test_eight_workers_search_once_in_vain(project):
    project.write(POOL)
    done = project.darn("run", "--generators=none", "--", sys.executable, "job.py", "fork")
    assert (done.stderr.count("  reason  "), done.stderr.count("as before in this run")) == (1, 7)


def test_no_patch_is_taken_from_a_store_that_others_can_write(project):
    project.write(POOL)
    (project.root / ".darn").mkdir()
    (project.root / ".darn").chmod(0o777)
    done = project.with_fix(sys.executable, "job.py", "fork")
    assert (done.stderr.count("  patch  "), done.stderr.count("from another process")) == (8, 0)
    assert "will not apply at the next start: another user can write to" in done.stderr


def test_child_interpreters_share_a_heal(project):
    project.write(
        'import subprocess, sys\nfor _ in range(3):\n    subprocess.run([sys.executable, "child.py"], check=True)',
        child='print(«{}["a"]→{}.get("a")»)\n',
    )
    assert project.assert_healed(sys.executable, "job.py").stderr.count("from another process") == 2


def test_a_crowd_of_threads_at_one_bug(project, python):
    project.write("""
        import threading

        FEES, results, barrier = {"air": 9}, [], threading.Barrier(40)

        def fee(kind):
            return «FEES[kind]→FEES.get(kind, 0)»

        def work():
            barrier.wait()
            results.append(fee("rail"))

        threads = [threading.Thread(target=work) for _ in range(40)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        print(results)
    """)
    assert project.assert_healed(python, "job.py").stderr.count("darn: healed") == 1


BUSY_LIBRARY = """
    #include <malloc.h>
    #include <unistd.h>

    void churn(void) {
        for (int i = 0; i < 300; i++) {
            void *freed = malloc(9000);
            malloc(9000);
            free(freed);
        }
        for (;; usleep(1500))
            for (int i = 0; i < 50; i++)
                malloc_trim(0);
    }
"""


def test_a_thread_that_is_often_in_the_allocator_does_not_hang_the_checks(project):
    library = project.folder / "busy.so"
    project.write(f"""
        import ctypes, threading, time

        FEES = {{"air": 9}}

        def fee(kind):
            return «FEES[kind]→FEES.get(kind, 0)»

        threading.Thread(target=ctypes.CDLL("{library}").churn, daemon=True).start()
        time.sleep(0.1)
        print(fee("air"), fee("rail"))
    """)
    assert project.run("cc", "-shared", "-fPIC", "-o", library, "-xc", "-", stdin=BUSY_LIBRARY).returncode == 0
    project.environment["MALLOC_ARENA_MAX"] = "1"
    for _ in range(5):
        project.assert_healed(sys.executable, "job.py")


LOCKED = """
    import _imp, logging, sys, threading, time

    FEES, results, barrier = {"air": 9}, [], threading.Barrier(3)

    def fee(kind):
        return «FEES[kind]→FEES.get(kind, 0)»

    class Finder:
        def find_spec(self, name, path, target=None):
            if name == "absent":
                assert _imp.lock_held()
                time.sleep(float(sys.argv[1]))
                results.append(fee("rail"))

    class Handler(logging.Handler):
        def emit(self, record):
            results.append(fee(record.msg))

    def imports():
        barrier.wait()
        try:
            import absent
        except ImportError:
            pass

    def logs():
        barrier.wait()
        logging.error("rail")

    sys.meta_path.insert(0, Finder())
    logging.getLogger().addHandler(Handler())
    threads = [threading.Thread(target=work) for work in (imports, logs, logs)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    print(results)
"""


@pytest.mark.parametrize("delay", ["0", "0.3"])
def test_crashes_under_the_import_lock_and_the_logging_lock(project, python, delay):
    project.write(LOCKED)
    project.assert_healed(python, "job.py", delay)


def test_a_worker_searches_for_itself_when_the_engine_before_it_is_killed(project):
    project.write(POOL)
    first = project.folder / "first"
    (project.folder / "reply").write_text("def fee(kind):\n    return FEES.get(kind, 0)\n")
    script = f"if mkdir {first} 2>&-; then echo $PPID >{first}/engine; sleep 60; fi; cat {project.folder}/reply"
    flags = ["--generators=model", f"--model=cmd:{script}", "--confidence=any", "--model-calls=1"]
    with Started(project, *flags, "--", sys.executable, "job.py", "fork") as run:
        asker = int(wait_until(lambda: (first / "engine").exists() and (first / "engine").read_text()))
        assert b"__engine" in Path(f"/proc/{asker}/cmdline").read_bytes()
        os.kill(asker, signal.SIGKILL)
        assert run.process.wait(60) == 0
    assert run.output.read_text().count(", 0)") == 7
    assert (run.log.count("the engine has stopped"), run.log.count("from another process")) == (1, 6)


FLAT = """
    import gc, json, os, tracemalloc

    def handled():
        for number in range(200_000):
            try:
                {}[number]
            except KeyError:
                pass

    def measure():
        gc.collect()
        return tracemalloc.get_traced_memory()[0], len(os.listdir("/proc/self/fd"))

    print(«{}["a"]→{}.get("a")»)
    handled()
    tracemalloc.start()
    before = measure()
    handled()
    print(json.dumps([after - first for first, after in zip(before, measure())]))
"""


def test_handled_exceptions_after_a_heal_keep_nothing(project):
    project.write(FLAT)
    grown, opened = json.loads(project.with_fix(sys.executable, "job.py").stdout.splitlines()[1])
    assert grown < 10_000 and opened == 0


BACKGROUND = """
    import asyncio, sys

    def fee(kind):
        print(«{"air": 9}[kind]→{"air": 9}.get(kind, 0)»)

    async def job():
        fee("rail")

    async def main():
        loop = asyncio.get_running_loop()
        kept = loop.create_task(job()) if sys.argv[1] == "task" else loop.call_soon(fee, "rail")
        for _ in range(300):
            await asyncio.sleep(0.001)
        return kept

    asyncio.run(main())
"""


@pytest.mark.parametrize("kind", ["task", "callback"])
def test_work_that_nothing_awaits_is_healed_only_on_request(project, python, kind):
    project.write(BACKGROUND)
    assert "darn: " not in project.with_fix(python, "job.py", kind).stderr
    project.assert_healed(python, "job.py", kind, flags=["--heal-futures"])


def test_a_like_crash_in_another_file_is_not_held_against_a_patch(project):
    bug = "def fee(kind):\n    return {'air': 9}.get(kind) or 'no fee for ' + len(kind)\n"
    project.write("import one, two\nfor each in (one, two):\n    print(each.fee('rail'))\n", one=bug, two=bug)
    done = project.darn("run", "--", sys.executable, "job.py")
    assert (done.returncode, done.stdout) == (0, "no fee for 4\nno fee for 4\n"), done.stderr
