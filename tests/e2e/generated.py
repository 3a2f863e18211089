"""Seeded programs with one planted crash and its fix, and the property that a healed run must have.

python3 tests/e2e/generated.py --count=2000 python3.8 python3.11
"""

import argparse
import collections
import difflib
import os
import random
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

DARN = os.environ.get("DARN", str(Path(__file__).parents[2] / "build" / "darn"))
PLANT = "@plant"

PRELUDE = """\
import contextlib
import sys

count = 0
journal = []


def ticket():
    global count
    count += 1
    print("ticket", count, type(sys.exc_info()[1]).__name__)
    return count


def numbers(n):
    for i in range(n):
        print("item", i)
        yield i


class Scope:
    def __init__(self, name):
        self.name = name

    def __enter__(self):
        print("enter", self.name)
        return self.name

    def __exit__(self, kind, error, trace):
        print("exit", self.name, kind)
        return kind is KeyError

    async def __aenter__(self):
        await Pause()
        return self.__enter__()

    async def __aexit__(self, *details):
        await Pause()
        return self.__exit__(*details)


@contextlib.contextmanager
def section(name):
    print("open", name)
    try:
        yield name
    finally:
        print("close", name)


class Pause:
    def __await__(self):
        yield


def drive(coroutine):
    while True:
        try:
            coroutine.send(None)
            print("paused")
        except StopIteration as stop:
            return stop.value


async def collect(source):
    return [item async for item in source]


def share(total, parts):
    each = total // parts
    return each


def share_aloud(total, parts):
    print("sharing", total)
    return total // parts


def parts_of(n):
    return n % 3

"""

# Each is a statement that crashes when V is 0, and a fix that changes nothing for any other V.
# GAP stands for more random statements.
FAULTS = [
    ("a = 12 // V", "a = 12 // (V or 1)"),
    ("b = ticket() + 12 // V", "b = ticket() + 12 // (V or 1)"),
    ("b = 12 // V + ticket()", "b = (12 // V if V else 7) + ticket()"),
    ("print(ticket(), 12 // V, ticket())", "print(ticket(), 12 // (V or 1), ticket())"),
    ("c = ticket() // V", "c = ticket() // V if V else 0"),
    ("t = V\na = 12 // t", "t = V\nif not t:\n    print('none')\n    t = 1\na = 12 // t"),
    ("t = V\nu = t + 0\nb = 12 // u", "t = V or 1\nu = t + 0\nb = 12 // u"),
    ("t = V\nGAP\nb = 12 // t", "t = V or 1\nGAP\nb = 12 // t"),
    ("c = share(12, V)", "c = share(12, V or 1)"),
    ("c = share_aloud(12, V)", "c = share_aloud(12, V or 1)"),
    ("c = share_aloud(12, V)", "try:\n    c = share_aloud(12, V)\nexcept ZeroDivisionError:\n    c = ticket()"),
    ("a = 12 // V", "try:\n    a = 12 // V\nexcept ZeroDivisionError:\n    a = -1"),
    ("a = 12 // V", "a = 12 // at_least_one(V)"),
    ("print([ticket() + 6 // k for k in (1, V, 2)])", "print([ticket() + 6 // (k or 1) for k in (1, V, 2)])"),
    ("print([6 // k for k in (3, V) if ticket()])", "print([6 // k if k else None for k in (3, V) if ticket()])"),
    ("a = sum(6 // k for k in (1, V))", "a = sum(6 // k for k in (1, V) if k)"),
    ("a = max((1, V), key=lambda k: (ticket(), 6 // k))", "a = max((1, V), key=lambda k: (ticket(), 6 // (k or 1)))"),
    ("if 12 // V > 6:\n    ticket()", "if V and 12 // V > 6:\n    ticket()"),
    ("for k in range(2 // V):\n    ticket()", "for k in range(2 // (V or 2)):\n    ticket()"),
    ("journal.append(12 // V)", "if V:\n    journal.append(12 // V)"),
    ("a = V or b\nb = (a and 12) // V", "a = V or b\nb = (a and 12) // (V or 1)"),
    ("t, u = V, ticket()\nc = u // t", "t, u = V, ticket()\nc = u // t if t else -1"),
    ("c = (lambda: ticket() + b // V)()", "c = (lambda: ticket() + b // (V or 1))()"),
    ("c = b // V", "c = (lambda: b // (V or 1))()"),
    ("c = {k: ticket() // (k + V) for k in (0, 1)}[1]", "c = {k: ticket() // (k + V or 1) for k in (0, 1)}[1]"),
    ("with Scope(12 // V):\n    ticket()", "with Scope(12 // (V or 1)):\n    ticket()"),
    ("with Scope(1), Scope(12 // V):\n    ticket()", "with Scope(1), Scope(12 // (V or 1)):\n    ticket()"),
    (
        "t = V + 1\nwhile 4 // t < 9:\n    t -= 1\n    ticket()",
        "t = V + 1\nwhile t and 4 // t < 9:\n    t -= 1\n    ticket()",
    ),
    ("a = 6 // (V + 1)\nGAP\nb = 6 // V", "a = 6 // (V + 1 or 1)\nGAP\nb = 6 // (V or 1)"),
    ("a = 6 // V\nGAP\nb = 6 // (V - 1)", "a = 6 // (V or 1)\nGAP\nb = 6 // (V - 1 or 1)"),
    ("a = 6 // (V - 1)\nGAP\nb = 6 // V", "a = 6 // (V - 1 or 1)\nGAP\nb = 6 // (V or 1)"),
    ("t = parts_of(V)\nc = 12 // t", "t = parts_of(V) or 3\nc = 12 // t"),
]
HELPER = "def at_least_one(n):\n    return n or ONE\n\n\nONE = 1\n\n\n"
KINDS = ["function", "function", "method", "closure", "generator", "generator", "coroutine", "async generator"]


def indented(lines):
    return ["    " + line for line in lines]


class Writer:
    """Writes routines, each of which may call only the ones before it."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.routines = []
        self.kind = "module"
        self.serial = 0

    def value(self):
        name, other = self.random.sample("abc", 2)
        forms = [name, f"{name} + {other}", f"({name} * 3 + 1) % 7", "ticket()", f"len(journal) + {name}"]
        return self.random.choice(forms)

    def condition(self):
        return f"({self.value()}) % {self.random.choice([2, 3])}"

    def block(self, depth, in_loop=False, may_leave=True):
        lines = []
        for _ in range(self.random.randint(1, 3)):
            lines += [PLANT, *self.statement(depth, in_loop, may_leave)]
        return lines

    def statement(self, depth, in_loop, may_leave):
        self.serial += 1
        if depth and self.random.random() < 0.55:
            compound = self.random.choice([self.loop, self.loop, self.branch, self.scope, self.attempt])
            return compound(depth - 1, in_loop, may_leave)
        name = self.random.choice("abc")
        choices = [[f"{name} = {self.value()}"], [f"print({self.serial}, a, b, c)"], [f"journal.append({name})"]]
        if self.routines:
            choices += [self.call(name)] * 2
        if "generator" in self.kind and may_leave:
            choices += [[f"yield {self.value()}"]] * 2
        if self.kind in ("coroutine", "async generator"):
            choices.append(["await Pause()"])
        if may_leave and in_loop:
            choices.append([f"if {self.condition()}:", "    " + self.random.choice(["break", "continue"])])
        if may_leave and self.kind not in ("module", "async generator"):
            choices.append([f"if {self.condition()}:", f"    return {self.value()}"])
        return self.random.choice(choices)

    def call(self, name):
        routine, kind = self.random.choice(self.routines)
        call = f"{routine}({self.value()})"
        is_async = self.kind in ("coroutine", "async generator")
        if kind == "generator" and self.kind == "generator" and self.random.random() < 0.5:
            return [f"yield from {call}"]
        if kind == "generator":
            return [f"for {name} in {call}:", f"    print('got', {name})"]
        if kind == "async generator":
            return [f"print(await collect({call}))" if is_async else f"print(drive(collect({call})))"]
        if kind == "coroutine":
            return [f"{name} = await {call}" if is_async else f"{name} = drive({call})"]
        return [f"{name} = {call}"]

    def loop(self, depth, in_loop, may_leave):
        name, turns = f"i{self.serial}", self.random.randint(1, 3)
        body = indented(self.block(depth, True, may_leave))
        tail = ["else:", *indented(self.block(0, in_loop, may_leave))] if self.random.random() < 0.25 else []
        if self.random.random() < 0.3:
            return [f"{name} = 0", f"while {name} < {turns}:", f"    {name} += 1", *body, *tail]
        source = self.random.choice([f"range({turns})", f"numbers({turns})", f"[0] * {turns}"])
        return [f"for {name} in {source}:", f"    a += {name}", *body, *tail]

    def branch(self, depth, in_loop, may_leave):
        lines = [f"if {self.condition()}:", *indented(self.block(depth, in_loop, may_leave))]
        if self.random.random() < 0.5:
            lines += ["else:", *indented(self.block(depth, in_loop, may_leave))]
        return lines

    def scope(self, depth, in_loop, may_leave):
        heads = [f"with Scope({self.serial}) as b:", f"with section({self.serial}), Scope(0):"]
        if self.kind in ("coroutine", "async generator"):
            heads.append(f"async with Scope({self.serial}):")
        return [self.random.choice(heads), *indented(self.block(depth, in_loop, may_leave))]

    def attempt(self, depth, in_loop, may_leave):
        lines = ["try:", *indented(self.block(depth, in_loop, may_leave))]
        has_handler = self.random.random() < 0.6
        if has_handler:
            lines += [f"    if {self.condition()}:", "        raise KeyError(a)"]
            lines += [self.random.choice(["except KeyError:", "except KeyError as error:"])]
            lines += indented([*self.block(depth, in_loop, may_leave), "ticket()"])
        if not has_handler or self.random.random() < 0.4:
            # Leaving a `finally` early would swallow the planted crash, and then there is nothing to heal.
            lines += ["finally:", *indented([*self.block(depth, False, False), "ticket()"])]
        return lines

    def routine(self):
        name, self.kind = f"f{len(self.routines)}", self.random.choice(KINDS)
        ending = "yield c" if "generator" in self.kind else "return a + b + c"
        body = ["b, c = 1, 2", *self.block(3), ending]
        if self.kind == "method":
            lines = [f"class C{name}:", "    def run(self, a):", *indented(indented(body)), f"{name} = C{name}().run"]
        elif self.kind == "closure":
            inner = ["def run(a):", *indented(["nonlocal b, c", *body[1:]])]
            lines = [f"def make_{name}(b, c):", *indented([*inner, "return run"]), f"{name} = make_{name}(1, 2)"]
        else:
            prefix = "async " if self.kind in ("coroutine", "async generator") else ""
            lines = [f"{prefix}def {name}(a):", *indented(body)]
        self.routines.append((name, self.kind))
        return [*lines, "", ""]

    def program(self):
        """The program with the crash, and with its fix."""
        lines = [line for _ in range(self.random.randint(1, 3)) for line in self.routine()]
        self.kind = "module"
        lines += ["a, b, c = 3, 1, 2", *self.block(2), *self.call("a"), "print(a, b, c, count, journal)"]
        place = self.random.choice([index for index, line in enumerate(lines) if line.strip() == PLANT])
        margin = lines[place][: -len(PLANT)]
        value = f"({self.random.choice(['count', 'a + count', 'len(journal) + b'])}) % 3"
        gap = self.random.choice(["ticket()", "journal.append(a)", "c = a + 1", "c += 1", "with Scope(9):\n    pass"])
        texts = []
        for form in self.random.choice(FAULTS):
            statements = f"v = {value}\n" + form.replace("GAP", gap).replace("V", "v")
            whole = [*lines[:place], *(margin + line for line in statements.split("\n")), *lines[place + 1 :]]
            helper = HELPER if "at_least_one" in form else ""
            texts.append(PRELUDE + helper + "".join(line + "\n" for line in whole if line.strip() != PLANT))
        return texts


def run(command, folder):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120, check=False)
    return (done.returncode, done.stdout), done.stderr


def trial(seed, python):
    """`resumed`, `declined` or `HARMED`, and what darn said; None if this seed's program does not crash."""
    broken, fixed = Writer(seed).program()
    with tempfile.TemporaryDirectory() as folder:
        job, diff = Path(folder, "job.py"), Path(folder, "fix.diff")
        job.write_text(fixed)
        wanted, _ = run([python, "job.py"], folder)
        job.write_text(broken)
        plain, errors = run([python, "job.py"], folder)
        if wanted[0] != 0 or not errors.rstrip().rpartition("\n")[2].startswith("ZeroDivisionError"):
            return None
        lines = difflib.unified_diff(broken.splitlines(True), fixed.splitlines(True), "a/job.py", "b/job.py")
        diff.write_text("".join(lines))
        got, said = run([DARN, "run", "--generators=none", f"--candidate={diff}", "--", python, "job.py"], folder)
    if got == wanted:
        return "resumed", said
    return ("declined" if got == plain and said.endswith(errors[-200:]) else "HARMED"), said


def trials(count, pythons, first_seed=0):
    """(seed, python, verdict, what darn said) for `count` programs that crash, with the interpreters taking turns."""
    found = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        while found < count:
            jobs = [(seed, pythons[seed % len(pythons)]) for seed in range(first_seed, first_seed + count - found)]
            first_seed += len(jobs)
            for job, outcome in zip(jobs, pool.map(lambda job: trial(*job), jobs)):
                if outcome:
                    found += 1
                    yield (*job, *outcome)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pythons", nargs="*", default=[sys.executable])
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--declines", action="store_true", help="show the reason for each")
    options = parser.parse_args()
    counts = collections.Counter()
    for seed, python, verdict, said in trials(options.count, options.pythons, options.seed):
        counts[verdict] += 1
        if verdict == "HARMED" or (verdict == "declined" and options.declines):
            reasons = [line for line in said.splitlines() if line.startswith(("darn: cannot", "  reason"))]
            print(verdict, seed, python, *reasons, flush=True)
    print(", ".join(f"{count} {verdict}" for verdict, count in counts.most_common()))
    return 1 if counts["HARMED"] else 0


if __name__ == "__main__":
    sys.exit(main())
