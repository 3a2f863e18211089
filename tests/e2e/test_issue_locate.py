"""darn locate from a bug report, with no model."""

import json
import os
import time

import pytest
from conftest import PYTEST
from reports import PYTHON, SAMPLES, files_of, first, issue, locate

every_language = pytest.mark.parametrize("sample", SAMPLES.values(), ids=SAMPLES)
FAULT = (PYTHON.file, PYTHON.element)


@pytest.fixture
def shop(project):
    project.write_files(PYTHON.files)
    return project


def age(project, seconds=60):
    for path in project.root.rglob("*.py"):
        os.utime(path, (time.time() - seconds,) * 2)


@every_language
def test_words_alone_find_the_file_and_the_element(project, sample):
    project.write_files(sample.files)
    found = locate(project, sample.words)
    assert first(found) == (sample.file, sample.element)
    assert (files_of(found)[0], found["elements"][0]["element"]) == first(found)


@every_language
def test_a_stack_from_another_machine_gives_the_innermost_line(project, sample):
    project.write_files(sample.files)
    found = locate(project, "It dies.\n\n" + sample.stack)
    assert (*first(found), found["locations"][0]["line"]) == (sample.file, sample.element, sample.line)
    assert "on the stack" in found["elements"][0]["reason"]


@every_language
def test_an_example_that_crashes_gives_its_stack(project, sample):
    project.write_files(sample.files)
    found = locate(project, "It dies.\n\n" + sample.example, "--run-snippets")
    assert (*first(found), found["locations"][0]["line"]) == (sample.file, sample.element, sample.line), found["notes"]
    assert found["reproduction"]["by"] == "example", found["notes"]


@every_language
def test_an_example_that_does_not_crash_gives_its_coverage(project, sample):
    project.write_files(sample.files)
    found = locate(project, "It is off.\n\n" + sample.calm_example, "--run-snippets")
    run = [each["element"] for each in found["elements"] if "the example runs it" in each["reason"]]
    assert sample.element in run and not {"greeting", "best", "passes/1"} & set(run), found["notes"]
    assert found["reproduction"] is None


def test_an_example_is_found_below_a_bare_traceback(shop):
    report = f"It dies.\nTraceback (most recent call last):\n    TABLE[code]\n    ~~~~~^^^^^^\n\n{PYTHON.example}"
    assert locate(shop, report, "--run-snippets")["reproduction"]


def test_an_example_may_be_a_command(shop):
    shop.write(tool="import sys\nfrom shop.rates import look_up\nprint(look_up(sys.argv[1]))\n")
    found = locate(shop, "It dies.\n\n    $ python3 tool.py FR\n    Traceback\n", "--run-snippets")
    assert (first(found), found["reproduction"]["code"]) == (FAULT, "python3 tool.py FR")


@pytest.mark.parametrize(
    ("report", "element"),
    [
        ("I am told: a recipient needs some name to be greeted by", "greeting"),
        ("This looks odd:\n```\n-    return sum(self.items) * (1 + VAT)\n```", "Cart.total"),
        ("`VAT` is out of date", "VAT"),
        ("See https://example.org/blob/main/shop/cart.py#L13", "Cart.postage"),
    ],
    ids=["a message", "a quoted line", "a global", "a link"],
)
def test_each_kind_of_clue(shop, report, element):
    assert first(locate(shop, report))[1] == element


@pytest.mark.parametrize(
    ("file", "source", "elements"),
    [
        (
            "a.pl",
            "pear(1).\npear(2) :- true.\nplum(X), X > 0 => pear(X).\nfig, [a] --> [pear].\n",
            {"pear/1", "plum/1", "fig/2"},
        ),
        (
            "a.c",
            "#define PEARS 3\nint fig(void);\ntypedef struct { int pear; } Box;\n"
            "int plum = PEARS;\nint pear(void) {}\n",
            {"PEARS", "Box", "plum", "pear"},
        ),
        (
            "A.java",
            "class A {\n int pears = 1;\n A() {}\n @Deprecated\n void fig() {}\n class B {\n void plum() {}\n}\n}\n",
            {"A", "A.pears", "A.A", "A.fig", "A.B", "A.B.plum"},
        ),
        (
            "a.py",
            "PEARS = 1\nclass A:\n    SIZE = 2\n    @property\n    def fig(self):\n        def plum(): pass\n",
            {"PEARS", "A", "A.SIZE", "A.fig", "A.fig.plum"},
        ),
    ],
)
def test_the_elements_of_each_language(project, file, source, elements):
    project.write_files({file: source})
    assert {each["element"] for each in locate(project, "pear")["elements"]} == {"", *elements}


def test_what_a_named_function_calls_is_a_suspect(shop):
    reasons = {each["element"]: each["reason"] for each in locate(shop, "Cart.postage() is off")["elements"]}
    assert "what the report names uses it" in reasons["look_up"] and "greeting" not in reasons


def test_a_library_s_file_of_the_same_name_is_no_frame_of_the_project(shop):
    found = locate(shop, 'The total is off.\n  File "/usr/lib/python3/email/mail.py", line 2, in other\n')
    assert not any("stack" in each["reason"] for each in found["files"])


def test_the_page_has_files_elements_and_lines(shop):
    done = shop.darn("locate", "--issue=-", stdin=PYTHON.words)
    assert done.returncode == 0
    for part in ("Files\n 1. shop/rates.py", "globals\n 1. shop/rates.py:3 look_up", "Lines\n 1. shop/rates.py:"):
        assert part in done.stdout


def test_a_report_is_never_run_unless_asked_and_then_in_the_sandbox(shop):
    mark = shop.folder / "mark"
    report = f"The total.\n```python\nimport pathlib\npathlib.Path('ran').touch()\npathlib.Path('{mark}').touch()\n```"
    report += "\n```python\nimport shop.rates\nshop.rates.look_up('x')\n```"
    assert locate(shop, report)["notes"] == []
    assert shop.darn("fix", issue(shop, report)).returncode == 1
    locate(shop, report, "--run-snippets")
    assert not mark.exists() and not (shop.root / "ran").exists()


def test_an_example_that_never_ends_is_stopped(shop):
    found = locate(shop, "The total.\n```python\nimport time\ntime.sleep(999)\n```", "--run-snippets", "--timeout=1s")
    assert found["reproduction"] is None and "has to be stopped" in found["notes"][0]


@pytest.mark.parametrize(
    "report",
    [
        PYTHON.words.encode("utf-16"),
        b"\xfe\xff" + PYTHON.words.encode("utf-16-be"),
        (PYTHON.words + "\r\n").encode("utf-8-sig"),
        "Café: ".encode("latin-1") + PYTHON.words.encode(),
        "look_up을 부르면 오류가 납니다.",
        "<!-- Say which cart, total, items and VAT -->\n\x1b[1mShipping\x1b[0m \x1b[31mprices\x1b[0m",
    ],
    ids=["UTF-16", "UTF-16BE", "a BOM", "Latin-1", "Korean", "a template and colours"],
)
def test_reports_as_people_save_them(shop, report):
    assert first(locate(shop, report)) == FAULT


def test_korean_prose_matches_korean_comments(shop):
    shop.write(
        tax='def f(x):\n    """세금을 계산한다."""\n    return x\n',
        other='def g(x):\n    """주소 확인"""\n    return x\n',
    )
    assert first(locate(shop, "세금이 잘못 계산됩니다")) == ("tax.py", "f")


def test_a_megabyte_of_log_does_not_drown_the_report(shop):
    timed = "".join(f"2024-05-01 10:00:{n % 60:02} INFO cart {n} total items VAT\n" for n in range(20_000))
    untimed = "".join(f"worker {n:x} sent its greeting\n" for n in range(10_000))
    found = locate(shop, f"{PYTHON.words}\n```\n{timed}{untimed}{PYTHON.stack}```\n")
    assert first(found) == FAULT


@pytest.mark.parametrize(
    ("report", "cause"),
    [
        (b"", "it is empty"),
        (b" \n<!-- words -->\n--\n", "it is empty"),
        (b"\xff\xfe\x00\xd8", "UTF-16"),
        (b"\0\1", "not text"),
    ],
)
def test_a_report_that_cannot_be_used_is_named(shop, report, cause):
    done = shop.darn("locate", issue(shop, report))
    assert (done.returncode, done.stdout) == (2, "") and cause in done.stderr


def test_a_report_with_nothing_in_common_finds_nothing(shop):
    done = shop.darn("locate", issue(shop, "전혀 작동하지 않습니다"))
    assert (done.returncode, done.stdout) == (1, "") and "no word in common" in done.stderr


@pytest.mark.parametrize("is_repository", [True, False])
def test_only_the_project_s_own_sources_rank_first(shop, is_repository):
    copy = shop.files[PYTHON.file] + "# shipping prices for destinations\n"
    names = ["ignored/a.py", "shop/b_local.py", "env/lib/c.py", "tests/d.py", "skip/e.py", "vendor/shipping.py"]
    shop.write_files(dict.fromkeys(names, copy))
    shop.write_files({".gitignore": "ignored/\n", "shop/.gitignore": "*_local.py\n", "env/pyvenv.cfg": ""})
    shop.write_files({"prices.py": "# Generated by a tool. DO NOT EDIT.\n" + copy})
    (shop.root / "blob.py").write_bytes(copy.encode() + b"\0\xff" * 100)
    (shop.root / "huge.py").write_text(copy * 20_000)
    (shop.root / "shop" / "loop").symlink_to("..")
    (shop.root / "self.py").symlink_to("self.py")
    os.mkfifo(shop.root / "pipe.py")
    if is_repository:
        shop.run("git", "init", "-q")
    found = locate(shop, PYTHON.words, "--exclude=skip")
    assert files_of(found)[0] == PYTHON.file
    assert set(files_of(found)) == {PYTHON.file, "vendor/shipping.py", "prices.py"}
    assert found["notes"] == ["sources over 2 MB were left out (1 of them)"]


def test_only_what_changed_is_read_again(shop):
    age(shop)
    assert locate(shop, "postage")["index"]["read"] == 4
    assert locate(shop, "postage")["index"]["read"] == 0
    (shop.root / "shop" / "rates.py").unlink()
    (shop.root / "shop" / "mail.py").write_text("def coupon():\n    return 1\n")
    found = locate(shop, "the coupon for a destination")
    assert (found["index"]["read"], files_of(found)) == (1, ["shop/mail.py"])


def test_an_edit_within_one_tick_of_the_clock_is_seen(shop):
    path = shop.root / "shop" / "mail.py"
    path.write_text("def aaaa():\n    return 1\n")
    before = path.stat()
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns + 10**10))
    before = path.stat()
    locate(shop, "aaaa")
    path.write_text("def bbbb():\n    return 1\n")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert first(locate(shop, "bbbb")) == ("shop/mail.py", "bbbb")


@pytest.mark.parametrize("damage", [lambda b: b[:-9], lambda b: b[:90] + b"\xff" + b[91:], lambda b: b"x" + b[1:]])
def test_a_damaged_index_is_made_again(shop, damage):
    age(shop)
    wanted = locate(shop, PYTHON.words)
    index = shop.root / ".darn" / "index"
    index.write_bytes(damage(index.read_bytes()))
    assert locate(shop, PYTHON.words) == wanted


def test_an_index_that_is_a_link_overwrites_nothing(shop):
    locate(shop, PYTHON.words)
    (shop.folder / "precious").write_text("kept")
    (shop.root / ".darn" / "index").unlink()
    (shop.root / ".darn" / "index").symlink_to(shop.folder / "precious")
    assert first(locate(shop, PYTHON.words)) == FAULT
    assert (shop.folder / "precious").read_text() == "kept"


@pytest.mark.parametrize(
    ("place", "elements", "line"),
    [
        ("shop/mail.py", {"", "greeting"}, None),
        ("shop/cart.py:total", {"Cart.total"}, 10),
        ("shop/cart.py:Cart.__init__:6", {"Cart.__init__"}, 6),
        ("shop/mail.py:4", {"greeting"}, 4),
    ],
)
def test_at_gives_the_place(shop, place, elements, line):
    found = locate(shop, PYTHON.words, f"--at={place}")
    assert files_of(found) == [place.split(":")[0]]
    assert {each["element"] for each in found["elements"]} == elements
    assert line in (None, found["locations"][0]["line"])


@pytest.mark.parametrize("with_tests", [False, True])
@pytest.mark.parametrize(
    ("place", "cause"),
    [
        ("shop/none.py", "there is no file"),
        ("test_shop.py", "is a test"),
        ("shop/mail.py:greting", "did you mean 'greeting'"),
        ("shop/mail.py:99", "no code at line 99"),
        ("shop/cart.py:total:3", "no code of total at line 3"),
    ],
)
def test_a_place_that_is_not_there_is_named(shop, place, cause, with_tests):
    shop.write(test_more="from shop.rates import look_up\ndef test_it():\n    look_up('FR')\n")
    done = shop.darn("locate", f"--at={place}", *(PYTEST if with_tests else [issue(shop, PYTHON.words)]))
    assert done.returncode == 2 and cause in done.stderr


def test_at_confines_the_suspects_of_failing_tests(shop):
    shop.write(test_more="from shop.cart import Cart\ndef test_it():\n    Cart().postage('FR')\n")
    done = shop.darn("locate", "--json", "--at=shop/cart.py:postage", *PYTEST)
    assert {each["element"] for each in json.loads(done.stdout)["locations"]} == {"Cart.postage"}
