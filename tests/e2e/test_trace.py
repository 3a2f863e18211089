"""The commands of darn trace, and how a frame's story is told."""

import json
import os
import pty
import select
import subprocess
import sys
import time

import pytest
from conftest import DARN
from debugger import changes, each

SHOP = """
    class Cart:
        def __init__(self):
            self.items, self.total = [], 0

        def add(self, name, price):
            self.items.append(name)
            self.total += taxed(
                price,
            )
            return self.total

    def taxed(price):
        if price > 50:
            return price * 2
        return price + 1

    def count(text):
        try:
            return int(text)
        except ValueError:
            raise KeyError(text) from None

    def main():
        cart = Cart()
        for price in range(0, 100, 10):
            cart.add(f"item{price}", price)
        for text in ("1", "two", "3"):
            try:
                count(text)
            except KeyError:
                pass
        return cart.total

    def unused():
        pass

    print(main())
"""


@pytest.fixture
def shop(project, debugger):
    project.write(SHOP)
    debugger.start(sys.executable, "job.py")
    return debugger


def test_a_story_has_the_caller_the_arguments_each_statement_and_the_result(project, debugger, python):
    project.write(SHOP)
    overview = debugger.start(python, "job.py")
    assert (overview["run"]["status"], overview["run"]["output"], overview["run"]["calls"]) == (0, "756\n", 27)
    assert debugger.text("show add#2") == (
        "job.py:Cart.add#2 of 10, called by job.py:main#1\n"
        "  self = Cart(items=['item0'], total=1)\n"
        "  name = 'item10'\n"
        "  price = 10\n"
        "    6  self.items.append(name)\n"
        "         | self.items = ['item0', 'item10']\n"
        "    7  self.total += taxed( price, )\n"
        "         | calls job.py:taxed#2\n"
        "         | self.total = 12\n"
        "   10  return self.total\n"
        "  returns 12\n"
    )
    raised = debugger.frame("show count#2")
    assert each(raised, "raises") == ["ValueError: invalid literal for int() with base 10: 'two'", "KeyError: 'two'"]
    assert (raised["end"], raised["error"]) == ("raised", "KeyError: 'two'")
    assert debugger.frame("break count if isinstance(error, KeyError)")["id"] == "job.py:count#2"
    assert debugger.frame("break taxed if result > 100 and price")["arguments"] == {"price": "60"}
    assert [call.get("result", call.get("error")) for call in debugger.ask("frames count")["calls"]] == [
        "1",
        "KeyError: 'two'",
        "3",
    ]
    supposed = debugger.ask("execute in taxed#1 at 13 price = 70")["execution"]
    assert (supposed["changes"], supposed["then"]) == ({"price": "70"}, {"end": "returned", "result": "140"})


def test_a_loop_shows_its_first_two_passes_and_its_last(project, debugger, python):
    project.write(
        """
        def grid(size):
            cells = 0
            for row in range(size):
                column = 0
                while column < size:
                    column += 1
                    cells += 1
            while True:
                cells -= 1
                if cells < 10:
                    break
            return cells
        grid(30)
        """
    )
    debugger.start(python, "job.py")
    frame = debugger.frame("show grid")
    assert [value for name, value in changes(frame) if name == "row"] == ["0", "1", "29"]
    assert [value for name, value in changes(frame) if name == "column"] == ["0", "1", "2", "30"] * 3
    assert each(frame, "skipped_passes") == [27, 27, 27, 27, 888]
    assert changes(frame)[-1] == ("cells", "9")
    assert ("row", "16") in changes(debugger.frame("show grid pass 17", "--max-bytes=20000"))


def test_generators_and_coroutines_are_one_frame_each(project, debugger, python):
    project.write(
        """
        import asyncio

        def running(total):
            while True:
                total += yield total

        async def ticks(count):
            for tick in range(count):
                await asyncio.sleep(0.001)
                yield tick

        async def worker(name, delay):
            await asyncio.sleep(delay)
            seen = [tick async for tick in ticks(2)]
            return name, seen

        async def main():
            return await asyncio.gather(worker("slow", 0.05), worker("quick", 0))

        sums = running(1)
        next(sums), sums.send(2), sums.send(3)
        asyncio.run(main())
        """
    )
    debugger.start(python, "job.py")
    assert each(debugger.frame("show running"), "yields") == ["1", "3", "6"]
    assert each(debugger.frame("show ticks#2"), "yields") == ["0", "1"]
    slow = debugger.frame("break worker if name == 'slow'")
    assert (slow["kind"], slow["calls_of_function"], slow["result"]) == ("coroutine", 2, "('slow', [0, 1])")
    assert slow["steps"][0]["waits"] == 1 and changes(slow) == [("seen", "[0, 1]")]
    assert debugger.frame("show main")["result"] == "[('slow', [0, 1]), ('quick', [0, 1])]"


def test_generators_that_are_dropped_and_a_thread_s_own_run_are_frames_too(project, debugger, python):
    project.write(
        """
        import threading

        def evens(start):
            yield start
            yield start + 2

        class Worker(threading.Thread):
            result = None

            def run(self):
                self.result = [next(evens(start)) for start in range(5)]

        worker = Worker()
        worker.start()
        worker.join()
        """
    )
    debugger.start(python, "job.py")
    frame = debugger.frame("show evens#-1")
    assert (frame["id"], each(frame, "yields")) == ("job.py:evens#5", ["4"])
    assert changes(debugger.frame("break run if self.result is None")) == [("self.result", "[0, 1, 2, 3, 4]")]


def test_execute_sees_closures_and_not_the_program_s_open_files(project, debugger, python):
    project.write(
        """
        def main():
            count, file = 0, open(__file__)
            def bump():
                nonlocal count
                count += 1
            return count
        main()
        """
    )
    debugger.start(python, "job.py")
    assert debugger.ask("execute in main at 6 bump()")["execution"]["then"]["result"] == "1"
    assert "Bad file descriptor" in debugger.ask("execute in main at 6 file.read()")["execution"]["error"]


def test_a_command_whose_caller_has_gone_is_given_up(project, shop):
    with pytest.raises(subprocess.TimeoutExpired):
        project.darn("trace", "break", "taxed if any(False for _ in iter(int, 1))", timeout=1)
    assert shop.ask("break")["breakpoints"] == []


def test_moving_between_frames(shop):
    assert shop.frame("break add if price >= 80")["id"] == "job.py:Cart.add#9"
    assert shop.frame("step-into")["id"] == "job.py:taxed#9"
    assert shop.frame("continue")["id"] == "job.py:Cart.add#10"
    assert shop.frame("break count")["id"] == "job.py:count#1"
    assert shop.frame("prev")["id"] == "job.py:Cart.add#10"
    assert shop.frame("prev")["id"] == "job.py:Cart.add#9"
    stuck = shop.ask("prev", status=1)
    assert stuck["frame"]["id"] == "job.py:Cart.add#9" and "No earlier call" in stuck["notes"][0]
    assert shop.ask("clear 1")["breakpoints"] == ["count"]
    assert shop.frame("step-out")["id"] == "job.py:main#1"
    assert shop.frame("step-into taxed")["id"] == "job.py:taxed#1"
    assert shop.ask("clear")["breakpoints"] == []
    assert shop.frame("continue")["id"] == "job.py:taxed#2"
    assert shop.frame("show #-1")["id"] == "job.py:taxed#10"
    assert "called no traced function" in shop.ask("step-into", status=1)["notes"][0]


@pytest.mark.parametrize("name", ["add#-1", "Cart.add#10", "job.py:add#10", "job.Cart.add#10", "job.py:Cart.add#10"])
def test_any_end_of_a_name_will_do(shop, name):
    assert shop.frame(f"show {name}")["id"] == "job.py:Cart.add#10"


def test_the_call_tree_and_the_lists(shop):
    calls = shop.ask("call-tree main")["calls"]
    assert [(call["depth"], call["id"]) for call in calls[:4]] == [
        (0, "job.py:main#1"),
        (1, "job.py:Cart.__init__#1"),
        (1, "job.py:Cart.add#1"),
        (2, "job.py:taxed#1"),
    ]
    assert (calls[3]["arguments"], calls[3]["result"]) == ({"price": "0"}, "1")
    assert shop.ask("call-tree main depth 1")["calls"][2]["callees"] == 1
    assert {"file": "job.py", "function": "taxed", "calls": 10} in shop.ask("frames")["functions"]
    assert [call["result"] for call in shop.ask("frames taxed if price % 20 from 5")["calls"]] == ["51", "140", "180"]


def test_diff_says_where_two_calls_part(shop):
    difference = shop.ask("diff taxed#6 taxed#7")["difference"]
    assert difference["arguments"] == {"price": ["50", "60"]}
    assert difference["parting"]["after"]["code"] == "if price > 50:"
    assert [each["line"] for each in difference["parting"]["next"]] == [15, 14]
    assert "Both run the same statements.\n- returns 1\n+ returns 12\n" in shop.text("diff add#1 add#2")
    assert "not calls of one function" in shop.refusal("diff add#1 taxed#1")


def test_execute_changes_nothing_that_lasts(project, shop):
    assert shop.ask("execute in main at 26#-1 [price + n for n in (1, 2)]")["execution"]["value"] == "[91, 92]"
    assert shop.ask("execute in main print(result)")["execution"]["printed"] == "756\n"
    assert shop.ask("execute in main at 26#2 cart.total = -1")["execution"]["then"]["result"] == "754"
    for statement in ("open('made', 'w')", "import os; os.remove('job.py')", "import socket; socket.socket()"):
        assert "PermissionError" in shop.ask(f"execute {statement}")["execution"]["error"]
    assert shop.ask("execute import os; os._exit(3)")["execution"]["error"] == "it ended its process"
    assert os.listdir(project.root) == ["job.py"]
    assert shop.frame("show main")["result"] == "756"


@pytest.mark.parametrize(
    "line, words",
    [
        ("show taxd", "near it are job.py:taxed#1 to #10"),
        ("show taxed#11", "there is no call #11; the calls are job.py:taxed#1 to #10"),
        ("show taxed#x", "does not end in the number of a call"),
        ("show unused", "'unused' was never called"),
        ("break taxed if prise > 1", "NameError: name 'prise' is not defined"),
        ("break taxed if price >", "SyntaxError"),
        ("break taxed if", "no condition"),
        ("execute in taxed#1 at 14 price", "did not run line 14"),
        ("execute in main at 26#11 price", "only 10 times"),
        ("execute", "no statement"),
        ("call-tree depth none", "takes a number"),
        ("clear 3", "no breakpoint '3'"),
        ("contnue", "no command 'contnue'"),
    ],
)
def test_a_mistake_is_named_and_the_session_lives_on(shop, line, words):
    assert words in shop.refusal(line)
    assert shop.ask("break")["breakpoints"] == []
    assert shop.frame("show taxed")["result"] == "1"


def test_a_condition_that_raises_on_some_calls_passes_them_over(shop):
    answer = shop.ask("break taxed if 100 // price == 5")
    assert answer["frame"]["arguments"] == {"price": "20"}
    assert "raised on 1 of the 10 calls" in answer["notes"][0] and "ZeroDivisionError" in answer["notes"][0]
    assert "None of the 10 calls" in shop.ask("break taxed if price < -1", status=1)["notes"][0]


def test_hostile_values_are_shown_short_and_do_not_disturb_the_replay(project, debugger, python):
    project.write(
        """
        import ctypes

        class Failing:
            size = 1
            def __repr__(self): raise SystemExit
        class Hanging:
            def __init__(self): self.size = 2
            def __repr__(self):
                while True: pass
        class Crashing:
            def __repr__(self): return ctypes.string_at(0)
        class Counting:
            shown = 0
            def __repr__(self):
                Counting.shown += 1
                return "\\x1b[2J" + "x" * 10_000_000

        def take(failing, hanging, crashing, counting, rows, number):
            rows[500_000] = None
            rows.append(rows)
            return Counting.shown
        take(Failing(), Hanging(), Crashing(), Counting(), list(range(1_000_000)), 7 ** 100_000)
        """
    )
    debugger.start(python, "job.py")
    frame = debugger.frame("show take")
    assert frame["result"] == "0"
    assert frame["arguments"]["failing"] == "Failing() <its repr raises SystemExit>"
    assert frame["arguments"]["hanging"] == "Hanging(size=2) <its repr hangs or crashes>"
    assert frame["arguments"]["crashing"] == "Crashing() <its repr hangs or crashes>"
    assert frame["arguments"]["rows"].endswith("999999] (length 1000000)")
    text = debugger.text("show take")
    assert len(text) < 1500 and "\x1b" not in text


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_an_answer_is_kept_short(project, debugger, form):
    lines = "".join(f"    value_{number} = step_{number}('é' * 300)\n" for number in range(400))
    functions = "".join(f"def step_{number}(text):\n    return text\n" for number in range(400))
    project.write(f"{functions}def long():\n{lines}long()\nprint('é' * 100_000)\n")
    assert len(project.darn("trace", "start", *form, "--", sys.executable, "job.py").stdout.encode()) <= 8000
    for line in ("show long", "frames", "call-tree"):
        assert 1000 < len(debugger.text(line, *form).encode()) <= 8000
    assert "left out" in debugger.text("show long", *form)
    assert len(debugger.text("show long", "--max-bytes=1000", *form).encode()) <= 1000


def test_a_test_run_begins_at_its_first_failure(project, debugger):
    project.write(
        sums="def total(numbers):\n    return sum(numbers[1:])\n",
        test_sums="""
            from sums import total
            def test_none():
                assert total([]) == 0
            def test_some(tmp_path, capsys):
                print(tmp_path)
                assert total([1, 2]) == 3
        """,
    )
    overview = debugger.start(sys.executable, "-m", "pytest", "-q", f"--basetemp={project.folder}/inner")
    assert (overview["run"]["status"], overview["current"]) == (1, "test_sums.py:test_some#1")
    assert debugger.frame("show")["error"].startswith("AssertionError: assert 2 == 3")
    assert debugger.frame("step-into")["arguments"] == {"numbers": "[1, 2]"}


def test_an_installed_package_is_traced_on_request(project, debugger):
    project.write("from packaging.version import Version\nVersion('1.2')\n")
    debugger.start(sys.executable, "job.py")
    assert "--include" in debugger.ask("show Version.__init__", status=2)["hint"]
    debugger.start(sys.executable, "job.py", flags=["--include=packaging"])
    assert debugger.frame("break Version.__init__ if version == '1.2'")["file"] == "packaging/version.py"


def test_the_source_is_shown_as_it_ran(project, shop):
    (project.root / "job.py").write_text("# rewritten\n" * 40)
    assert each(shop.frame("show taxed"), "code") == ["if price > 50:", "return price + 1"]


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_any_line_end_and_a_byte_order_mark(project, debugger, line_end):
    project.write(SHOP)
    path = project.root / "job.py"
    path.write_bytes(path.read_text().replace("\n", line_end).encode("utf-8-sig"))
    debugger.start(sys.executable, "job.py")
    assert each(debugger.frame("show taxed"), "code") == ["if price > 50:", "return price + 1"]


def test_commands_come_from_stdin_when_there_is_no_start(project):
    project.write(SHOP)
    done = project.darn("trace", "--json", "--", sys.executable, "job.py", stdin="shw\n\nshow taxed#2\n")
    overview, mistake, story = map(json.loads, done.stdout.splitlines())
    assert (overview["run"]["status"], mistake["hint"], story["frame"]["result"]) == (0, "did you mean 'show'?", "11")
    assert "there is no session" in project.darn("trace", "show").stderr


def test_a_terminal_gets_a_prompt_and_the_program_may_use_it(project):
    project.write("def greet():\n    name = input('name? ')\n    while True:\n        name = name.title()\ngreet()\n")
    pid, terminal = pty.fork()
    if pid == 0:
        os.chdir(project.root)
        os.execve(DARN, [DARN, "trace", "--", sys.executable, "job.py"], project.environment)

    def after(wanted):
        seen = ""
        while wanted not in seen:
            assert select.select([terminal], [], [], 60)[0], seen
            seen += os.read(terminal, 4096).decode()
        return seen

    after("name? ")
    os.write(terminal, b"oslo\n")
    time.sleep(1)
    os.write(terminal, b"\x03")
    assert "was stopped" in after("(darn) ")
    os.write(terminal, b"show greet\n")
    assert "name = 'Oslo'" in after("(darn) ")
    os.write(terminal, b"stop\n")
    assert os.waitpid(pid, 0)[1] == 0
    os.close(terminal)


def processes_with(word):
    found = subprocess.run(["pgrep", "-f", word], capture_output=True, text=True).stdout.split()
    return len(found)


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize("ending", ["stop", "idle", "replaced"])
def test_a_session_leaves_no_process_behind(project, debugger, ending):
    project.write(SHOP)
    mark = f"mark-{os.getpid()}-{ending}"
    debugger.start(sys.executable, "job.py", mark, flags=["--idle=2s"] if ending == "idle" else [])
    assert processes_with(mark) >= 2
    if ending == "stop":
        assert debugger.ask("stop")["stopped"]
    elif ending == "replaced":
        debugger.start(sys.executable, "job.py")
    wait_until(lambda: processes_with(mark) == 0)
    assert project.darn("trace", "show").returncode == (0 if ending == "replaced" else 2)


def test_sessions_with_names_stand_side_by_side(project, debugger):
    project.write("import sys\ndef first():\n    return sys.argv[1]\nfirst()\n")
    debugger.start(sys.executable, "job.py", "one")
    debugger.start(sys.executable, "job.py", "two", flags=["--session=other"])
    assert debugger.frame("show first")["result"] == "'one'"
    assert debugger.frame("show first", "--session=other")["result"] == "'two'"
    debugger.ask("stop", "--session=other")


@pytest.mark.parametrize(
    "command, words",
    [
        ([], "no command to trace"),
        (["no-such-program"], "cannot run 'no-such-program'"),
        (["true"], "ran no Python code of the project's"),
        ([sys.executable, "broken.py"], "SyntaxError"),
        ([sys.executable, "-I", "broken.py"], "-I keeps darn out"),
    ],
)
def test_what_cannot_be_traced_is_an_error(project, command, words):
    project.write(broken="def (\n")
    done = project.darn("trace", "start", "--", *command)
    assert (done.returncode, done.stdout) == (2, "") and words in done.stderr
