"""With its fix as the only candidate, each program must print just what the fixed program prints."""

import pytest

PROGRAMS = {
    "half of a statement has had its effects": """
        import itertools
        ids = itertools.count()
        for n in (4, 0, 2):
            print(next(ids), «8 // n→8 // (n or 1)», next(ids))
    """,
    "locals() holds the variables of the call alone": """
        def show(n):
            print("showing")
            share = «6 // n→6 // (n or 1)»
            print(sorted(locals()), eval("share + n"))
        show(0)
        print("share" in globals())
    """,
    "what exec put in locals() is still there": """
        def show(n):
            names = locals()
            exec("extra = 3")
            print(«6 // n→6 // (n or 1)»)
            print(locals().get("extra"), names is locals())
        show(0)
    """,
    "comprehensions with effects in earlier items": """
        def loud(x):
            print("item", x)
            return x
        def table(rows):
            x = "outer"
            cells = {loud(k): [«6 // x→6 // x if x else None» for x in row if loud(x) != 5] for k, row in rows}
            return x, cells
        print(table([("a", [1, 2]), ("b", [3, 5, 0, 2]), ("c", [0])]))
    """,
    "a comprehension comes to need another variable": """
        def scale(values, fallback):
            print("scaling")
            return [«10 // v→10 // (v or fallback)» for v in values]
        print(scale([1, 2], 5), scale([5, 0], 2), scale([0], 10))
    """,
    "in a handler, which still knows its exception": """
        import sys
        def read(table, key):
            try:
                return table[key]
            except KeyError as error:
                print("missing", error)
                fallback = «10 // len(table)→10 // (len(table) or 1)»
                print(type(sys.exc_info()[1]).__name__)
            print(sys.exc_info()[1])
            return fallback
        print(read({"a": 1}, "b"), read({}, "c"))
    """,
    "in a finally that an exception is passing through": """
        def work(n):
            try:
                raise KeyError(n)
            finally:
                print("cleaning")
                print(«6 // n→6 // (n or 1)»)
        for n in (2, 0):
            try:
                work(n)
            except KeyError as error:
                print("caught", error, error.__context__)
    """,
    "in a finally with a break pending": """
        for n in (1, 2):
            for m in (3, 0, 6):
                try:
                    if m == 0:
                        break
                finally:
                    print(n, «6 // m→6 // (m or 1)»)
            print("left", n)
    """,
    "a generator is thrown into and closed afterwards": """
        def meter():
            try:
                while True:
                    try:
                        n = yield
                        print("got", n)
                        print(«6 // n→6 // (n or 1)»)
                    except KeyError:
                        print("reset")
            finally:
                print("closed")
        m = meter()
        next(m); m.send(0); m.throw(KeyError()); m.send(3); m.close()
        print("end")
    """,
    "an asynchronous generator under asyncio": """
        import asyncio, contextlib
        @contextlib.asynccontextmanager
        async def session():
            print("open")
            try:
                yield
            finally:
                await asyncio.sleep(0.01)
                print("close")
        async def ratios(values):
            async with session():
                for v in values:
                    await asyncio.sleep(0)
                    print("at", v)
                    yield «6 // v→6 // (v or 1)»
        async def main():
            async for ratio in ratios([1, 0, 3]):
                print(ratio)
        asyncio.run(main())
    """,
    "a task that gather is waiting for": """
        import asyncio
        async def fetch(n):
            await asyncio.sleep(0.01 * n)
            print("fetched", n)
            return «6 // n→6 // (n or 1)»
        async def main():
            print(await asyncio.gather(*map(fetch, (0, 1, 2))))
        asyncio.run(main())
    """,
    "the test of a while loop": """
        def skip(text):
            at = 0
            while «text[at] == " "→at < len(text) and text[at] == " "»:
                print("blank", at)
                at += 1
            return at
        print(skip(" a"), skip("  "))
    """,
    "a long while loop whose progress only its helper sees": """
        numbers = iter(range(300_000))
        def step():
            number = next(numbers, None)
            return number is not None and «6 // number→6 // (number or 1)» >= 0
        while step():
            pass
        print("done")
    """,
    "a long while loop that counts in an attribute of a class": """
        class Job:
            done = total = 0
        while Job.done < 300_000:
            Job.total += «6 // Job.done→6 // (Job.done or 1)»
            Job.done += 1
        print(Job.total)
    """,
    "a while loop that polls": """
        import time
        def share(n):
            return «6 // n→6 // (n or 1)»
        polls = iter([True] * 15_000)
        while next(polls, False):
            share(0)
            time.sleep(0)
        print("done")
    """,
    "a while loop that waits for an event": """
        import threading
        def share(n):
            return «6 // n→6 // (n or 1)»
        polls, stop = iter([True] * 600), threading.Event()
        while next(polls, False):
            share(0)
            stop.wait(0.0005)
        print("done")
    """,
    "an endless generator": """
        def shares(n):
            while True:
                share = «6 // n→6 // (n or 1)»
                yield share
        total = 0
        for _, share in zip(range(300_000), shares(0)):
            total += share
        print(total)
    """,
    "a closure, which still shares its variable": """
        def make():
            total = 0
            def add(n):
                nonlocal total
                total += 1
                print("adding", n)
                total += «6 // n→6 // (n or 1)»
            return add, lambda: total
        add, read = make()
        for n in (2, 0, 3):
            add(n)
            print(read())
    """,
    "a class body": """
        print("before")
        class Limits:
            low = 0
            print("defining")
            ratio = «10 // low→10 // (low or 1)»
            def show(self):
                return __class__.ratio
        print(Limits().show())
    """,
    "the fix is a handler in the caller": """
        def book(n):
            print("booking", n)
            return 6 // n
        def main():
            for n in (2, 0, 3, 0):
                «print(book(n))→try:
                    print(book(n))
                except ZeroDivisionError:
                    print("skipped")»
        main()
    """,
    "the fix widens a handler": """
        def number(text):
            try:
                print("reading", text)
                return int(text)
            except «ValueError→(ValueError, TypeError)»:
                return -1
        print([number(text) for text in ("1", "x", None, "2")])
    """,
    "the caller changes over too, though it never crashes": """
        def ratio(n):
            print("ratio of", n)
            return «6 // n→6 // n if n else None»
        for n in (2, 0, 3):
            value = ratio(n)
        «→    if value is None:
                continue
        »    print("value", value)
    """,
    "the fix is in a function that has returned": """
        def tags(text):
            return text.split(",") if text else «None→[]»
        def count(text):
            found = tags(text)
            label = text.upper()
            return label, len(found)
        for text in ("a,b", "", "c"):
            print("counting")
            print(count(text))
    """,
    "a rewind at the top level of a script": """
        for line in ("a=1", "b", "c=3"):
            print("line", line)
            parts = «line.split("=")→(line + "=").split("=")»
            key = parts[0]
            print(key, parts[1])
    """,
    "a parameter was rebound, so the caller is rewound": """
        def initial(name):
        «→    if not name.strip():
                return "?"
        »    name = name.strip()
            return name[0]
        for name in ("ann", " ", "bo"):
            print("next")
            print(initial(name))
    """,
    "the patch adds an import, a constant and a method": """
        «→import math
        LIMIT = math.inf
        »print("loaded")
        class Base:
            def unit(self):
                return "x"
        class Gauge(Base):
            def __init__(self):
                self.__top = 6
        «→    def ratio(self, n):
                return (self.__top / n if n else LIMIT), super().unit()
        »    def read(self, n):
                print("reading")
                return «(self.__top / n, "x")→self.ratio(n)»
        gauge = Gauge()
        print(gauge.read(2), gauge.read(0), gauge.read(3))
    """,
    "the patch only adds an import": """
        «→import math
        »def limit(n):
            print("limit")
            return n or math.inf
        print(limit(1), limit(0))
    """,
    "the patch adds an import and a helper above the function's effects": """
        def show(values):
        «→    import math
            def safely(n):
                return 6 / n if n else float("inf")
        »    for n in values:
                print("next")
                print(«6 / n→safely(n) if n else math.inf»)
        show([2, 0, 3])
    """,
    "a sort's key": """
        def top(rows):
            print("sorting")
            return sorted(rows, key=lambda row: «row["n"] + 0→(row["n"] or 0) + 0»)
        print(top([{"n": 2}, {"n": None}, {"n": 1}]))
    """,
    "the patch adds a parameter with a default": """
        def share(total, parts«→, least=1»):
            return total // «parts→(parts or least)»
        for parts in (2, 0, 3):
            print("sharing")
            print(share(6, parts))
    """,
    "the patch adds a key to a table": """
        RATES = {"a": 1«→, "b": 2»}
        def rate(code):
            print("looking up", code)
            return RATES[code]
        print(rate("a"), rate("b"), rate("b"))
    """,
    "two bugs in one function, the later one first": """
        def report(a, b):
            first = «6 // a→6 // (a or 1)»
            print("first", first)
            second = «6 // b→6 // (b or 1)»
            print("second", second)
        for pair in ((1, 2), (2, 0), (0, 3)):
            report(*pair)
    """,
    "a failed pop has changed nothing": """
        stock = {"a": 1}
        def take(key):
            print("taking", key)
            return stock.pop(«key→key, None»)
        print(take("a"), take("a"), stock)
    """,
    "a wrong type written to an open file": """
        import sys
        for value in ("a", 7, "b"):
            sys.stdout.write("<")
            sys.stdout.write(«value→value if type(value) is not int else str(value)»)
        print()
    """,
    "objects are freed when they would have been": """
        class Noisy:
            def __del__(self):
                print("freed")
        def work(n):
            thing = Noisy()
            print(«6 // n→6 // (n or 1)»)
            del thing
            print("after")
            other = Noisy()
        work(0)
        print("end")
    """,
    "an error that passes through the resumed call has the usual traceback": """
        import traceback
        def work(n):
            print(«6 // n→6 // (n or 1)»)
            raise KeyError(n)
        try:
            work(0)
        except KeyError as error:
            print([(entry.name, entry.lineno) for entry in traceback.extract_tb(error.__traceback__)])
    """,
    "clean-up around the crash needs what the sandbox refuses": """
        import contextlib, subprocess
        @contextlib.contextmanager
        def transaction():
            try:
                yield
            except Exception:
                subprocess.run(["echo", "rolled back"])
                raise
        try:
            with transaction():
                print(«6 // 0→6», flush=True)
        finally:
            subprocess.run(["echo", "closed"])
    """,
    "the resumed call has its own caller": """
        import inspect, sys
        def work(n):
            print(«6 // n→6 // (n or 1)», sys._getframe(1).f_code.co_name, len(inspect.stack()))
        def main():
            work(0)
        main()
    """,
    "a thread": """
        import threading
        def work(n):
            print("working")
            print(«6 // n→6 // (n or 1)»)
        for n in (0, 2):
            thread = threading.Thread(target=work, args=(n,))
            thread.start()
            thread.join()
    """,
    "deep in a recursion": """
        import sys
        def down(n):
            return down(n - 1) + 1 if n else «6 // n→0»
        print(down(sys.getrecursionlimit() - 20))
    """,
    "after a tracer and a profiler have come and gone": """
        import cProfile, sys
        sys.settrace(lambda *event: None)
        sys.settrace(None)
        cProfile.Profile().runcall(sorted, [2, 1])
        def work(n):
            return «6 // n→6 // (n or 1)»
        print(work(1), work(0))
    """,
    "a retry gives up": """
        def retry(function, *arguments):
            for attempt in (1, 2):
                try:
                    return function(*arguments)
                except ZeroDivisionError:
                    if attempt == 2:
                        raise
        def work(n):
            return «6 // n→6 // (n or 1)»
        print(retry(work, 2), retry(work, 0))
    """,
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_goes_on_exactly(project, python, name):
    project.write(PROGRAMS[name])
    project.assert_healed(python, "job.py")


def test_a_patched_file_that_is_imported_later(project, python):
    project.write(
        """
        def work(n):
            return «6 // n→6 // (n or 1)»
        print(work(0))
        import later
        print(later.work(0))
        """,
        later="def work(n):\n    return «8 // n→8 // (n or 1)»\n",
    )
    assert project.assert_healed(python, "job.py").stderr.count("darn: healed") == 1


def test_a_change_to_code_that_ran_at_import_is_declined(project, python):
    project.write(
        "import tool\nprint(tool.work(0))\n",
        tool="print(«'v1'→'v2'»)\ndef work(n):\n    return «6 // n→6 // (n or 1)»\n",
    )
    project.assert_declined(python, "job.py", because="ran when it was imported")


def test_a_source_edited_since_it_was_imported(project, python):
    project.write(
        """
        import pathlib, tool
        path = pathlib.Path("tool.py")
        path.write_text(path.read_text().replace("start", "begin"))
        print(tool.work(0))
        """,
        tool="def work(n):\n    print('start')\n\n\n\n\n    return «6 // n→6 // (n or 1)»\n",
    )
    project.assert_declined(python, "job.py", because="tool.py was edited since it was imported")


def test_project_modules_named_like_the_standard_library(project, python):
    project.write(
        """
        import json
        print(json.NAME, «6 // 0→6»)
        import difflib
        print(difflib.NAME)
        """,
        json="NAME = 'own json'\n",
        difflib="NAME = 'own difflib'\n",
    )
    project.assert_healed(python, "job.py")


def test_repair_raises(project, python):
    project.write(
        """
        def check(n):
            print("checking")
            «assert n > 0→assert n >= 0»
            return n
        print(check(1), check(0))
        """
    )
    project.assert_unseen(python, "job.py")
    project.assert_healed(python, "job.py", flags=["--repair-raises"])


def test_heal_futures(project, python):
    project.write(
        """
        from concurrent.futures import ThreadPoolExecutor
        def work(n):
            return «6 // n→6 // (n or 1)»
        with ThreadPoolExecutor(4) as pool:
            print(list(pool.map(work, [0, 1, 0, 0, 2, 0, 0, 3])))
        """
    )
    got = project.assert_healed(python, "job.py", flags=["--heal-futures"])
    assert got.stderr.count("darn: healed") == 1


def test_other_threads_are_busy_printing_and_logging(project, python):
    project.write(
        """
        import logging, sys, threading
        stop = threading.Event()
        def chatter():
            while not stop.is_set():
                print(".", end="", file=sys.stderr, flush=True)
                logging.debug("busy")
        threads = [threading.Thread(target=chatter) for _ in range(3)]
        for thread in threads:
            thread.start()
        try:
            for n in (2, 0, 3):
                print(«6 // n→6 // (n or 1)»)
        finally:
            stop.set()
        """
    )
    project.assert_healed(python, "job.py")


AFTER_MANY_AWAITS = """
    import asyncio, json, sys, tracemalloc

    async def parse(text):
        try:
            return json.loads(text)
        except ValueError:
            return {}

    async def churn():
        for _ in range(1500):
            await parse("{")

    async def report(text):
        await churn()
        if "trace" in sys.argv:
            tracemalloc.stop() if tracemalloc.is_tracing() else tracemalloc.start()
        print("total", «(await parse(text))["total"]→(await parse(text)).get("total")»)
        await churn()
        print("share", await share(0))

    async def share(count):
        await churn()
        return «6 // count→6 // (count or 1)»

    asyncio.run(report("{"))
"""


@pytest.mark.parametrize(
    ("variables", "argument"),
    [
        ({}, ""),
        ({}, "trace"),
        ({"PYTHONTRACEMALLOC": "1"}, "trace"),
        ({"PYTHONMALLOC": "malloc"}, ""),
        ({"PYTHONMALLOC": "debug"}, ""),
    ],
)
def test_a_crash_is_heard_after_many_awaits(project, python, variables, argument):
    project.environment.update(variables)
    project.write(AFTER_MANY_AWAITS.replace("«6 // count→6 // (count or 1)»", "count"))
    project.assert_healed(python, "job.py", argument)


def test_two_crashes_are_healed_among_many_awaits(project, python):
    project.write(AFTER_MANY_AWAITS)
    assert project.with_fix(python, "job.py").stdout == "total None\nshare 6\n"
