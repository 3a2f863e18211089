"""Crashes after which the program cannot go on exactly."""

import pytest

DECLINED = {
    "a skipped test-and-set in a method": (
        "tests `seen`",
        """
        class Once:
            def __init__(self):
                self.seen = set()
            def mark(self, key):
                self.seen.add(key)
            def first(self, key):
                known = key in self.seen
                if not known:
                    self.mark(key)
                return 0 if known else 1
        once = Once()
        print(«once.first("a") // 0→once.first("a") // 1 if once else 0»)
        """,
    ),
    "a test-and-set by way of an exception": (
        "tests `SEEN`",
        """
        SEEN = {}
        def first(key):
            try:
                return SEEN[key]
            except KeyError:
                SEEN[key] = 0
                return 1
        def work(n):
            return «first("a") // n→n and first("a") // n»
        print(work(0))
        """,
    ),
    "a test-and-set under two names": (
        "which it may have set itself",
        """
        seen = set()
        def first(known, key):
            if key in known:
                return 0
            seen.add(key)
            return 1
        def work(n):
            return «→n and »first(seen, "a") // n
        print(work(0))
        """,
    ),
    "a loop that drained a list": (
        "which it may have set itself|would happen twice",
        """
        queue = [1, 2]
        def drain():
            while queue:
                queue.pop()
        def work(n):
            return «(drain(), 1 // n)→(drain(), 1 // n) if n else len(queue)»
        print(work(0))
        """,
    ),
    "pops that emptied a list before one failed": (
        "calls pop",
        """
        queue = [1, 2]
        def drain():
            while «True→print(len(queue)) or queue»:
                queue.pop()
        def drain_twice():
            return «drain()→len(queue), drain()»
        print(drain_twice())
        """,
    ),
    "a cached property that printed": (
        "calls print",
        """
        import functools
        class Page:
            @functools.cached_property
            def size(self):
                print("measuring")
                return 6
        page = Page()
        def work(n):
            return «page.size // n→n and page.size // n»
        print(work(0))
        """,
    ),
    "an outer variable was counted up": (
        "outer variable `calls`",
        """
        def make():
            calls = 0
            def tick():
                nonlocal calls
                calls += 1
                return 6
            return tick
        tick = make()
        print(«tick() // 0→0 or tick()»)
        """,
    ),
    "a row went into a database": (
        "calls execute",
        """
        import sqlite3
        db = sqlite3.connect(":memory:")
        db.execute("create table t (n unique)")
        def add(n):
            return «→n and »db.execute("insert or ignore into t values (1)").arraysize // n
        print(add(0))
        """,
    ),
    "a file was made": (
        "input or output|outside the process",
        """
        import os
        def work(n):
            return «→n and »(os.close(os.open("flag", os.O_CREAT)), 1 // n)
        print(work(0))
        """,
    ),
    "a value was yielded": (
        "cannot be redone|would happen twice|takes from",
        """
        def source(n):
            «scale = n→scale = n or 1»
            yield scale
            yield 6 // scale
        for value in source(0):
            print(value)
        """,
    ),
    "an earlier change that matters for this input": (
        "calls print",
        """
        def report(n):
            label = «"some"→"some" if n else "none"»
            print(label)
            print(«6 // n→6 // (n or 1)»)
        report(0)
        """,
    ),
    "a constant that has been printed": (
        "calls print",
        """
        STEP = «0→1»
        print("step", STEP)
        print(6 // STEP)
        """,
    ),
    "a new member of an enum": (
        "adds to the class Colour",
        """
        import enum
        class Colour(enum.Enum):
            RED = 1
        «→    BLUE = 2
        »print(Colour.BLUE)
        """,
    ),
    "the patch does not stop the crash": (
        "still fails",
        """
        def work(n):
            return «6 // n→7 // n»
        print(work(0))
        """,
    ),
    "the patch makes a loop endless": (
        "did not end",
        """
        def skip(text):
            at = 0
            while «→at >= len(text) or »text[at] == " ":
                at += 1
            return at
        print(skip(" a"), skip("  "))
        """,
    ),
    "the patch skips the step of a loop": (
        "changes nothing",
        """
        def depth(node):
            while node["kind"] != "root":
                node = «node["parent"]→node.get("parent", node)»
            return node["kind"]
        print(depth({"kind": "leaf", "parent": {"kind": "root"}}), depth({"kind": "orphan"}))
        """,
    ),
    "the patch skips the step of a loop that has no test": (
        "changes nothing",
        """
        def root_of(node):
            while True:
                «node = node["parent"]→if "parent" in node:
                    node = node["parent"]»
                if "is_root" in node:
                    return node
        print(root_of({"parent": {"is_root": 1}}), root_of({}))
        """,
    ),
    "the patch skips the step of a loop with a handler and a finally": (
        "changes nothing",
        """
        def total(rows):
            at = result = 0
            while at < len(rows):
                try:
                    result += int(rows[at])
                except «KeyError→ValueError»:
                    continue
                finally:
                    last = at
                at += 1
            return result, last
        print(total(["1", "x"]))
        """,
    ),
    "the patch goes to the next turn before the counter is raised": (
        "changes nothing",
        """
        rows, at, total = ["1", "", "3"], 0, 0
        while at < len(rows):
            «→if not rows[at]:
                continue
            »total += int(rows[at])
            at += 1
        print(total)
        """,
    ),
    "the patch leaves a caller's loop where it was": (
        "changes nothing",
        """
        WIDTHS = {"a": 1}
        def width(letter):
            return «WIDTHS[letter]→WIDTHS.get(letter, 0)»
        def scan(text):
            at = 0
            while at < len(text):
                for _ in range(2):
                    step = width(text[at])
                at += step
            return at
        print(scan("aab"))
        """,
    ),
    "the patch does not compile": (
        "does not compile",
        """
        def work(n):
            return «6 // n→6 // (n or»
        print(work(0))
        """,
    ),
}


@pytest.mark.parametrize("name", DECLINED)
def test_declines_with_the_reason(project, python, name):
    reason, source = DECLINED[name]
    project.write(source)
    project.assert_declined(python, "job.py", because=reason)
