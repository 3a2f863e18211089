"""Work before a crash may be done again only if it had no effect."""

import sys

import pytest

PRELUDE = """
import bisect, collections, contextlib, contextvars, copy, csv, dataclasses, datetime, decimal, enum, fractions
import functools, hashlib, heapq, io, itertools, json, logging, operator, os, pathlib, pickle, queue, random, re
import statistics, string, struct, sys, textwrap, threading, urllib.parse, warnings, weakref
from xml.etree import ElementTree
numbers, table, seen, text = [3, 1, 2], {"a": [1]}, set(), "one two"
Colour = enum.Enum("Colour", "RED BLUE")
Point = collections.namedtuple("Point", "x y")
@dataclasses.dataclass
class Box:
    size: int = 1
    def grow(self):
        self.size = 2
    width = property(fset=lambda self, width: vars(self).update(size=width))
def open_once(box):
    if box.size == 1:
        box.width = 2
event, tree = threading.Event(), ElementTree.Element("a")
class Temporary:
    def __del__(self):
        print("gone")
def guarded():
    try:
        yield
    finally:
        print("closed")
def started(generator):
    next(generator)
    return generator
box, lock, stream, buffer = Box(), threading.Lock(), io.StringIO("a\\nb\\n"), bytearray(4)
line, counts, waiting, chain = collections.deque([1]), collections.Counter(), queue.Queue(), itertools.cycle([1])
digest, variable, order = hashlib.md5(), contextvars.ContextVar("v"), collections.OrderedDict(a=1, b=2)
@functools.lru_cache(None)
def square(n):
    return n * n
def locked():
    with lock:
        return len(numbers)
def built():
    made, copied = Box(), list(numbers)
    made.grow(); copied.sort(); copied += [1]
    return made, copied
def set_global():
    global text
    text = "new"
def grow_in_place(items):
    items += []
def counter():
    while True:
        yield 1
ticks = counter()
def work(n):
    return «→n and »(EXPRESSION, 6 // n)
print(work(0))
"""

HARMLESS = [
    "sorted(numbers, key=operator.neg), max(table, key=len), sum(n * n for n in numbers), text.split()",
    "built(), locked(), square(3), copy.deepcopy(table), dataclasses.replace(box, size=3), Point(1, 2)._asdict()",
    "json.loads(json.dumps(table, indent=1)), pickle.loads(pickle.dumps(box)), struct.pack('<h', 1)",
    "re.sub('o', lambda m: m.group().upper(), text), textwrap.fill(text, 4), string.Template('$a').substitute(table)",
    "datetime.datetime.strptime('2020', '%Y').isoformat(), decimal.Decimal('1.5') * 2, fractions.Fraction(1, 3) + 1",
    "Colour(1).name, Colour['BLUE'], isinstance(table, collections.abc.Mapping), counts['x'], counts.most_common()",
    "list(csv.reader(io.StringIO('a,b'))), heapq.nsmallest(1, numbers), list(itertools.product(numbers, 'a'))",
    "urllib.parse.urlparse('http://a/b?c=d').query, pathlib.PurePath('a/b.c').suffix, os.environ.get('HOME')",
    "pathlib.Path(__file__).read_text()[:1], os.path.exists('absent'), statistics.mean(numbers)",
    "logging.getLogger().isEnabledFor(5), hashlib.sha1(b'a').hexdigest(), digest.hexdigest(), stream.getvalue()",
    "random.Random(1).random(), bisect.bisect(numbers, 1), list(map(table.get, 'ab')), f'{box!r:>9}'",
]
EFFECTS = [
    "numbers.sort()",
    "table['a'].append(1)",
    "table.setdefault('b', 1)",
    "table.update(a=1)",
    "seen.add(1)",
    "box.grow()",
    "setattr(box, 'size', 5)",
    "vars(box).update(size=5)",
    "set_global()",
    "grow_in_place(numbers)",
    "operator.setitem(table, 'a', 1)",
    "list(map(seen.add, [1]))",
    "list(map(list.sort, [numbers]))",
    "functools.partial(seen.add, 1)()",
    "operator.methodcaller('add', 1)(seen)",
    "heapq.heapify(numbers)",
    "random.shuffle([1, 2])",
    "random.seed(1)",
    "next(ticks)",
    "list(zip('a', chain))",
    "stream.readline()",
    "list(stream)",
    "print(1, file=stream)",
    "struct.pack_into('b', buffer, 0, 1)",
    "memoryview(buffer).__setitem__(0, 1)",
    "line.rotate()",
    "order.move_to_end('a')",
    "counts.update('a')",
    "waiting.put(1)",
    "digest.update(b'a')",
    "lock.acquire(False)",
    "variable.set(1)",
    "logging.error('x')",
    "sys.stdout.write('x')",
    "os.write(1, b'x')",
    "os.environ.setdefault('NEW_NAME', 'x')",
    "os.makedirs('folder', exist_ok=True)",
    "pathlib.Path('file').touch()",
    "os.chdir('.')",
    "os.system('true')",
    "sys.setrecursionlimit(2000)",
    "setattr(decimal.getcontext(), 'prec', 5)",
    "weakref.finalize(box, print)",
    "warnings.warn('x')",
    "decimal.setcontext(decimal.Context(5))",
    "type('Crate', (Box,), {})",
    "event.is_set() or event.set()",
    "open_once(box)",
    "ElementTree.SubElement(tree, 'b')",
    "[Temporary()]",
    "started(guarded())",
]


@pytest.mark.parametrize("expression", HARMLESS)
def test_harmless_work_is_done_again(project, python, expression):
    project.write(PRELUDE.replace("EXPRESSION", expression))
    assert "continues at" in project.assert_healed(python, "job.py").stderr


@pytest.mark.parametrize("expression", EFFECTS)
def test_an_effect_is_never_repeated_or_lost(project, expression):
    project.write(PRELUDE.replace("EXPRESSION", expression))
    wanted = project.plain(sys.executable, "job.py")
    got = project.with_fix(sys.executable, "job.py")
    assert (got.returncode, got.stdout) == (1, wanted.stdout)
    assert "cannot go on exactly" in got.stderr
