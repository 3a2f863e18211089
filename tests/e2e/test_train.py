"""darn train, and the generator that uses its model."""

import json
import signal
import struct
import subprocess
import sys

import pytest
from conftest import DARN, PYTEST
from java_projects import junit4, shop

NOUNS = [
    "order",
    "parcel",
    "ticket",
    "invoice",
    "route",
    "meter",
    "sample",
    "reading",
    "shelf",
    "window",
    "batch",
    "page",
]

# For each language: a file of good code, with NOUN in its names; a project with a fault; and the flags that test it.
PYTHON = """
    def total_NOUN(NOUNs):
        total = 0
        for NOUN in NOUNs:
            total += NOUN
        return total

    def last_NOUN(NOUNs):
        if len(NOUNs) == 0:
            return None
        return NOUNs[len(NOUNs) - 1]
"""
BRACED = """
    static int total_NOUN(int NOUNs[], int count) {
        int total = 0;
        for (int i = 0; i < count; i++) {
            total += NOUNs[i];
        }
        return total;
    }

    static int last_NOUN(int NOUNs[], int count) {
        if (count == 0)
            return 0;
        return NOUNs[count - 1];
    }
"""
PROLOG = """
    count_NOUN([], 0).
    count_NOUN([_|Rest], Count) :-
        count_NOUN(Rest, Others),
        Count is Others + 1.

    big_NOUN(Size) :-
        Size > 10.
"""
NEWEST = "static int newest(int ages[], int size) {\n    return ages[size«→ - 1»];\n}\n"
LANGUAGES = {
    "python": (
        {"NOUN.py": PYTHON},
        {
            "work.py": "def newest(ages):\n    return ages[len(ages)«→ - 1»]  # the last\n",
            "test_work.py": "from work import newest\n\n"
            "def test_one():\n    assert newest([5]) == 5\n\ndef test_three():\n    assert newest([3, 9, 4]) == 4\n",
        },
        PYTEST,
    ),
    "c": (
        {"NOUN.c": BRACED},
        {
            "main.c": f"#include <stdio.h>\n\n{NEWEST}\nint main(void) {{\n    int ages[] = {{3, 9, 4, 7}}, size;\n"
            '    scanf("%d", &size);\n    printf("%d\\n", newest(ages, size));\n}\n',
            **{"cases/1.in": "1", "cases/1.out": "3\n", "cases/3.in": "3", "cases/3.out": "4\n"},
        },
        ["--build=cc -o prog main.c", "--cases=cases", "--", "./prog"],
    ),
    "java": (
        {"NOUN.java": f"class NOUN {{{BRACED}}}"},
        shop(
            NEWEST,
            *(f"assertEquals({age}, Shop.newest(new int[] {{3, 9, 4}}, {size}))" for age, size in ((3, 1), (4, 3))),
        ),
        junit4(),
    ),
    "prolog": (
        {"NOUN.pl": PROLOG},
        {
            "work.pl": "size([], 0).\nsize([_|Xs], N) :-\n    size(Xs, M),\n    N is M«→ + 1».\n",
            "tests.pl": ":- begin_tests(work).\ntest(one, N == 1) :- size([a], N).\n"
            "test(two, N == 2) :- size([a, b], N).\n:- end_tests(work).\n",
        },
        ["--", "swipl", "-g", "run_tests", "-t", "halt", "work.pl", "tests.pl"],
    ),
}
BRIEFLY = "--budget=1s"


def good_code(language="python", folder=""):
    ((name, text),) = LANGUAGES[language][0].items()
    return {folder + name.replace("NOUN", noun): text.replace("NOUN", noun) for noun in NOUNS}


def train(project, *flags):
    """On a busy machine the budget may end first."""
    told = ""
    while True:
        done = project.darn("train", "--json", *flags)
        told += done.stderr
        assert done.returncode in (0, 1), done.stderr
        report = {**json.loads(done.stdout), "stderr": told}
        if report["status"] == "finished":
            return report


def model_of(project, language="python"):
    return project.root / ".darn" / f"seqgan-{language}"


@pytest.fixture
def faulty(project):
    project.write_files({**good_code(), **LANGUAGES["python"][1]})
    return project


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.slow
def test_a_model_alone_repairs_a_line_in_the_manner_of_similar_code(project, language):
    _, files, arguments = LANGUAGES[language]
    project.write_files(files)
    for name, text in good_code(language).items():
        (project.folder / "similar").mkdir(exist_ok=True)
        (project.folder / "similar" / name).write_text(text.replace("\n    ", "\n"))
    report = train(project, "--budget=5s", "--no-adversarial", "--corpus=../similar")
    assert (report["language"], report["files"], report["similar_files"]) == (language, 1, len(NOUNS))
    assert (
        project.assert_repaired("--generators=seqgan", "--confidence=any", *arguments)["repair"]["generator"]
        == "seqgan"
    )


def test_a_crash_gets_the_model_s_line_only_as_a_suggestion(project):
    job = "def newest(ages):\n    return ages[len(ages)]\n\nprint(newest([3, 9, 4]))\n"
    project.write_files({**good_code(), "job.py": job})
    train(project, "--budget=5s", "--no-adversarial")
    done = project.darn("run", "--generators=seqgan", "--", sys.executable, "job.py")
    assert (done.returncode, done.stdout) == (1, "")
    records = json.loads(project.darn("log", "--json").stdout)["records"]
    assert {(each["outcome"], each["patch"]["generator"]) for each in records} == {("suggested", "seqgan")}
    (project.root / ".darn").chmod(0o777)
    assert "has no model" in project.darn("run", "--generators=seqgan", "--", sys.executable, "job.py").stderr


@pytest.mark.slow
def test_a_seed_gives_one_model_though_the_training_is_interrupted(faulty):
    whole = train(faulty, "--budget=3s", "--seed=4")
    wanted = model_of(faulty).read_bytes()
    assert whole["adversarial_steps"] > 0 and "learning against it" in whole["stderr"]
    train(faulty, "--budget=3s", "--seed=5")
    other = model_of(faulty).read_bytes()
    assert other != wanted

    command = [DARN, "train", "--budget=3s", "--seed=4"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=faulty.root, env=faulty.environment, **pipes) as started:
        line = next(line for line in started.stderr if "learning by likelihood" in line)
        started.send_signal(signal.SIGINT)
        assert "the same command goes on" in started.stdout.read()
    assert started.returncode == -signal.SIGINT
    assert "loss " in line and "s left" in line
    assert model_of(faulty).read_bytes() == other
    assert train(faulty, "--seed=4")["resumed_from"] > 0
    assert model_of(faulty).read_bytes() == wanted
    assert not list(faulty.root.glob(".darn/*.unfinished"))


def test_a_training_begins_afresh_if_the_code_has_changed(faulty):
    assert json.loads(faulty.darn("train", "--json", "--budget=1ms").stdout)["status"] == "out-of-time"
    (faulty.root / "more.py").write_text("size = 1\n")
    done = faulty.darn("train", BRIEFLY)
    assert "began afresh: the code or the flags have changed" in done.stderr and "resumed" not in done.stdout


def test_small_changes_in_the_history_are_learnt_from(faulty):
    def commit():
        faulty.run("git", "add", ".")
        assert faulty.run("git", "-c", "user.name=a", "-c", "user.email=a@b.invalid", "commit", "-m.").returncode == 0

    def change(name, old, new):
        path = faulty.root / name
        path.write_text(path.read_text().replace(old, new))
        commit()

    faulty.run("git", "init")
    commit()
    change("order.py", "total = 0", "total = 1")
    change("parcel.py", "== 0:", "< 1:  # none")
    change("ticket.py", "return total", "return total  # only a comment")
    change("test_work.py", "== 5", "== 6")
    assert train(faulty, BRIEFLY)["changed_lines"] == 2


def test_only_the_corpus_s_similar_files_are_taken(project):
    unlike = {f"corpus/other{i}.py": f"zebra{i} = quux(wombat)\n" for i in range(5)}
    project.write_files({"mine/work.py": PYTHON.replace("NOUN", "item"), **good_code(folder="corpus/"), **unlike})
    assert train(project, BRIEFLY, "--corpus=corpus", "mine")["similar_files"] == len(NOUNS)


def test_tests_and_excluded_and_ignored_files_are_not_learnt_from(faulty):
    (faulty.root / ".gitignore").write_text("order.py\n")
    (faulty.root / "binary.py").write_bytes(b"a = 1\n\0\0")
    assert train(faulty, BRIEFLY, "--exclude=parcel.py")["files"] == len(NOUNS) + 1 - 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["empty"], "has no source to learn from"),
        (["tiny"], "too little python code to learn from: 1 line,"),
        (["--language=java"], "too little java code"),
        (["--language=cobol"], "cobol"),
        (["missing"], "missing"),
        (["--rate=1e9"], "the training diverged"),
        (["--rate=-1"], "not a number above 0"),
    ],
)
def test_bad_input_is_named_and_the_model_is_kept(faulty, arguments, cause):
    faulty.darn("train", "--budget=100ms")
    before = model_of(faulty).read_bytes()
    (faulty.root / "empty").mkdir()
    (faulty.root / "tiny").mkdir()
    (faulty.root / "tiny" / "one.py").write_text("size = 1\n")
    done = faulty.darn("train", *arguments)
    assert (done.returncode, done.stdout) == (2, "") and cause in done.stderr
    assert model_of(faulty).read_bytes() == before


def from_a_newer_darn(model):
    start = model.index(b"\n") + 1
    return model[:start] + struct.pack("<Q", 2) + model[start + 8 :]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda model: model[: len(model) // 2], "damaged or cut short"),
        (lambda model: model[:14], "damaged or cut short"),
        (lambda model: b"", "damaged or cut short"),
        (lambda model: model[:9000] + bytes([model[9000] ^ 1]) + model[9001:], "damaged or cut short"),
        (lambda model: b"Something else altogether.\n", "is not a model of darn's"),
        (from_a_newer_darn, "from a newer darn"),
    ],
)
@pytest.mark.slow
def test_a_bad_model_is_named_and_the_other_generators_go_on(faulty, damage, cause):
    faulty.darn("train", "--budget=100ms")
    model_of(faulty).write_bytes(damage(model_of(faulty).read_bytes()))
    report = faulty.fix(*PYTEST)
    assert report["status"] == "repaired" and cause in report["stderr"]


def test_a_model_for_another_language_is_not_used(project):
    project.write_files({**good_code("c"), **LANGUAGES["python"][1]})
    project.darn("train", "--budget=100ms")
    assert "has no model for python" in project.fix("--generators=seqgan", *PYTEST)["stderr"]
    model_of(project, "c").rename(model_of(project))
    assert "was trained on c, not on python" in project.fix("--generators=seqgan", *PYTEST)["stderr"]


def test_a_newer_darn_s_model_is_not_replaced(faulty):
    faulty.darn("train", "--budget=100ms")
    newer = from_a_newer_darn(model_of(faulty).read_bytes())
    model_of(faulty).write_bytes(newer)
    done = faulty.darn("train", BRIEFLY)
    assert done.returncode == 2 and "from a newer darn" in done.stderr
    assert model_of(faulty).read_bytes() == newer


CLAMP = "def clamp(size):\n    if size {} 10:\n        size = 10\n    size += {}\n    return size\n"
CLAMP_TESTS = """\
from work import clamp

def test_small():
    assert clamp(3) == 3

def test_large():
    assert clamp(12) == 10
"""


@pytest.mark.parametrize(
    ("generator", "sign", "step", "status"),
    [
        ("disabling", ">", 1, "repaired"),
        ("disabling", "<", 0, "unrepaired"),
        ("conditions", "<", 0, "repaired"),
        ("conditions", "<", 1, "unrepaired"),
    ],
)
@pytest.mark.slow
def test_a_baseline_keeps_to_its_kind_of_change(project, generator, sign, step, status):
    project.write(work=CLAMP.format(sign, step), test_work=CLAMP_TESTS)
    assert project.fix(f"--generators={generator}", "--confidence=any", *PYTEST)["status"] == status
