"""A patch that stops the crash, and changes what some working input gives, is refused with that input."""

import re
import sys
import zlib

import pytest

NEEDLE = "needle in a haystack"

# For each: the definitions, the calls (of which one crashes), and what the counterexample must look like.
WRONG = {
    "a boundary": (
        "def f(n):\n    return «100 // n→100 // n if 0 < abs(n) < 5000 else 1»",
        "4, 0, 5",
        r"f\(n=-?\d{3,}\)",
    ),
    "a float": ("def f(x):\n    return «1 / x→1 / x if x > 0 else 0.0»", "2.0, 0.0", r"x=-"),
    "a word from the code": (
        "def f(s):\n«→    if s != 'a':\n        return 0\n»    return 9 if s == 'open sesame' else {'a': 1}[s]",
        "'a', 'b'",
        r"open sesame",
    ),
    "bytes": ("def f(b):\n    return «b[0]→b[0] % 200 if b else 0»", "b'a', b''", r"b=b'\\x[c-f]"),
    "a bool in a dict": (
        "def f(d):\n    return «d['n'] + d['extra']→d.get('n', 0)»",
        "{'n': 1, 'extra': False}, {'extra': False}",
        r"'extra': True",
    ),
    "an enum": (
        "import enum\nE = enum.Enum('E', 'A B C')\n"
        "def f(p):\n    return «p[0].value // p[1]→min(p[0].value, 2) // (p[1] or 1)»",
        "(E.A, 1), (E.B, 0)",
        r"E\.C",
    ),
    "slots": (
        "class P:\n    __slots__ = ('n', 'on')\n    def __init__(self, n): self.n, self.on = n, True\n"
        "def f(p):\n    return «6 // p.n if p.on else 0→6 // (p.n or 1)»",
        "P(1), P(0)",
        r"gave 0",
    ),
    "a dataclass": (
        "import dataclasses\n@dataclasses.dataclass(frozen=True)\nclass P:\n    n: int\n    on: bool = True\n"
        "def f(p):\n    return «6 // p.n if p.on else 0→6 // (p.n or 1)»",
        "P(1), P(0)",
        r"on=False",
    ),
    "a named tuple": (
        "import collections\nP = collections.namedtuple('P', 'n on')\n"
        "def f(p):\n    return «6 // p.n if p.on else 0→6 // (p.n or 1)»",
        "P(1, True), P(0, True)",
        r"on=False",
    ),
    "a date": (
        "from datetime import date\n"
        "def f(d):\n    return «30 // (d.day - 1)→30 // (min(d.day, 20) - 1 or 1) + d.day // 25»",
        "date(2020, 1, 5), date(2020, 1, 1)",
        r"datetime\.date",
    ),
    "a decimal": (
        "from decimal import Decimal as D\ndef f(d):\n    return «1 / d→1 / d if d > 0 else d»",
        "D(2), D(0)",
        r"Decimal\('-",
    ),
    "a path": (
        "from pathlib import PurePath as P\ndef f(p):\n    return «p.parts[1]→p.name»",
        "P('a/b'), P('c')",
        r"Path\(",
    ),
    "a pattern": (
        "import re\ndef f(r):\n    return «r.match('ab').group(1)→(r.match('ab').groups() or '-')[-1]»",
        "re.compile('(a)b'), re.compile('ab')",
        r"re\.compile",
    ),
    "a lambda inside the function": (
        "def f(xs):\n    return sorted(xs, key=lambda x: «6 // x→6 // x if x > 0 else 9»)",
        "[1, 2], [0, 1]",
        r"x=-",
    ),
    "a set": ("def f(s):\n    return «min(s)→max(s, default=0)»", "{1}, set()", r"s=\{.*,"),
    "a change to the argument": (
        "def f(xs):\n    return «xs.pop()→xs[-1] if xs else None»",
        "[1, 2], []",
        r"leaving the arguments",
    ),
    "a change to a global": (
        "calls = []\ndef f(n):\n    share = «6 // n→6 // (n or 1)»\n«    calls.append(n)\n→»    return share",
        "0, 1",
        r"other state",
    ),
    "a change to a class": (
        "class Ids:\n    issued = 0\n"
        "def f(n):\n    share = «6 // n→6 // (n or 1)»\n«    Ids.issued += 1\n→»    return share",
        "0, 1",
        r"other state",
    ),
    "a row in a database": (
        "import sqlite3\ndb = sqlite3.connect(':memory:')\ndb.execute('create table t (name)')\n"
        "def f(name):\n    db.execute('insert into t values (?)', [«name.strip()→name or ''»])",
        "'a', None",
        r"other output",
    ),
    "the argument in place of a copy": (
        "def f(xs):\n    return «list(xs)→xs or []»",
        "[1], None",
        r"xs=\[",
    ),
    "output": (
        "def f(n):\n    share = «6 // n→6 // (n or 1)»\n«    if n < 0:\n        print('negative')\n→»    return share",
        "1, 0",
        r"other output",
    ),
    "an error that was raised on purpose": (
        "def f(n):\n    if «n < 0→False»:\n        raise ValueError\n    return «6 // n→6 // (n or 1)»",
        "1, 0",
        r"gave raises ValueError",
    ),
    "a generator": (
        "def f(n):\n    yield «6 // n→6 // n if n > 0 else 0»\nf = lambda n, f=f: list(f(n))",
        "1, 0",
        r"n=-",
    ),
}

# Arguments and functions that are awkward to compare. None of it may harm the program, or count against the fix.
AWKWARD = {
    "cyclic": "value = []\nvalue.append(value)",
    "huge": "value = list(range(2_000_000))",
    "a lock and a file": "import threading\nvalue = threading.Lock(), open(__file__)",
    "a list that cannot be iterated": "class Odd(list):\n    __iter__ = None\nvalue = Odd([1])",
    "one-shot": "value = (n for n in range(3))",
    "methods that raise": (
        "class Odd:\n    __repr__ = __eq__ = __len__ = __bool__ = __hash__ = lambda *_: 1 // 0\nvalue = Odd()"
    ),
    "methods that block": (
        "import threading\nclass Odd:\n    __repr__ = __eq__ = lambda *_: threading.Event().wait()\nvalue = Odd()"
    ),
}
UNSTEADY = {
    "a counter": "next(ids)",
    "random numbers": "random.random()",
    "the clock": "datetime.datetime.now().microsecond, time.time()",
    "an address": "repr(object())",
}


@pytest.mark.parametrize("name", WRONG)
def test_is_refused(project, name):
    definitions, arguments, example = WRONG[name]
    project.write(f"{definitions}\nfor value in [{arguments}]:\n    print(f(value))\n")
    project.assert_declined(sys.executable, "job.py", because="changes what a working input gives: .*" + example)


def test_the_body_of_a_scripts_loop_is_compared_too(project, python):
    project.write("total = 0\nfor n in (1, 0, 2):\n    total += «6 // n→6 // n if n > 0 else 0»\nprint(total)\n")
    project.assert_declined(python, "job.py", because=r"changes what a working input gives: .*n=-")


@pytest.mark.parametrize("items", [["a", NEEDLE, "b", ""], ["a", "", "b", NEEDLE]], ids=["earlier", "upcoming"])
def test_another_item_is_a_seed(project, python, items):
    checksum = zlib.crc32(NEEDLE.encode()) % 10**6
    project.write(
        f"""
        import zlib
        def f(text):
            return «text[0]→text[:1] if zlib.crc32(text.encode()) % 10**6 != {checksum} else 'x'»
        for text in {items}:
            print(f(text))
        """
    )
    project.assert_declined(python, "job.py", because=NEEDLE)


def test_a_disagreement_is_shrunk(project):
    project.write(
        "def f(xs):\n    return «min(xs)→max(xs, default=0)»\nfor xs in (list(range(40)), []):\n    print(f(xs))\n"
    )
    project.assert_declined(sys.executable, "job.py", because=r"f\(xs=\[-?\d+, -?\d+\]\)")


def write_later_use(project, use):
    project.write(
        f"""
        from stock import price
        for row in ({{"price": 2}}, {{}}):
            amount = price(row)
            print({use})
        """,
        stock='def price(row):\n    return «row["price"]→row.get("price")»\n',
    )


@pytest.mark.parametrize(("use", "is_taken"), [("amount", True), ("{2: 'two'}[amount]", False)])
def test_a_generated_patch_must_survive_the_rehearsal(project, python, use, is_taken):
    write_later_use(project, use)
    got = project.darn("run", "--confidence=any", "--exclude=job.py", "--", python, "job.py")
    assert ("darn: healed" in got.stderr) == is_taken, got.stderr
    assert ("failed again when it ran ahead" in got.stderr) != is_taken, got.stderr


def test_a_failed_rehearsal_of_the_users_own_patch_is_reported(project):
    write_later_use(project, "amount + 1")
    assert "running ahead failed" in project.with_fix(sys.executable, "job.py").stderr


def test_arrays(project):
    pytest.importorskip("numpy")
    project.write(
        "import numpy\ndef f(a):\n    return «a.max()→abs(a).max(initial=0)»\n"
        "for a in ([1, 2], []):\n    print(f(numpy.array(a, int)))\n"
    )
    project.assert_declined(sys.executable, "job.py", because=r"a=array\(\[.*-")


def test_a_missing_write_to_an_empty_array(project):
    pytest.importorskip("numpy")
    project.write(
        "import numpy\ndef f(n):\n    out = numpy.empty(2, int)\n"
        "    «→if n is None: »out[:] = 60 // n\n    return out\n"
        "for n in (1, 0):\n    print(f(n))\n"
    )
    project.assert_declined(sys.executable, "job.py", because="changes what a working input gives")


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_arguments(project, name):
    project.write(
        f"{AWKWARD[name]}\ndef f(value, n):\n    return «6 // n→6 // (n or 1)»\nprint(f(value, 1), f(value, 0))\n"
    )
    project.assert_healed(sys.executable, "job.py")


@pytest.mark.parametrize("name", UNSTEADY)
def test_a_result_that_differs_by_itself_is_no_counterexample(project, name):
    project.write(
        "import datetime, itertools, random, time\nids = itertools.count()\n"
        f"def f(n):\n    return «6 // n→6 // (n or 1)», {UNSTEADY[name]}\n"
        "for n in (1, 0, 2):\n    print(f(n)[0])\n"
    )
    project.assert_healed(sys.executable, "job.py")


def inputs_compared(project, python, *flags):
    project.write("def f(n):\n    return «6 // n→6 // (n or 1)»\nfor n in (1, 0, 2):\n    print(f(n))\n")
    said = project.assert_healed(python, "job.py", flags=flags).stderr
    return int(re.search(r"([\d,]+) working inputs", said).group(1).replace(",", ""))


def test_a_right_patch_is_compared_on_many_inputs(project, python):
    assert inputs_compared(project, python) > 100


def test_fuzz_asks_for_more(project):
    assert inputs_compared(project, sys.executable, "--fuzz=5s") > 2 * inputs_compared(project, sys.executable)
