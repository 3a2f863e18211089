"""A small class of Prolog submissions, and running `darn batch` on it."""

import json

RIGHT = "total([], 0).\ntotal([X|Xs], Sum) :-\n    total(Xs, Rest),\n    Sum is X + Rest.\n"
UNIFIES = RIGHT.replace(" is ", " = ")
STARTS_AT_ONE = RIGHT.replace("[], 0", "[], 1")
SUBTRACTS = RIGHT.replace("X + Rest", "X - Rest")
HOPELESS = "other(1).\n"
TESTS = """\
:- begin_tests(work).
test(hidden_none, S == 0) :- total([], S).
test(hidden_one, S == 4321) :- total([4321], S).
test(hidden_three, S == 9) :- total([2, 3, 4], S).
:- end_tests(work).
"""
EDGE_TEST = "from marks import passes\n\n\ndef test_edge():\n    assert passes(40) and not passes(39)\n"
PLUNIT = ["--", "swipl", "-g", "run_tests", "-t", "halt", "work.pl", "tests.pl"]
TAUGHT = ["--tests=teacher", *PLUNIT]


def lay_class(project, programs):
    project.write_files(
        {"teacher/tests.pl": TESTS, **{f"class/{name}/work.pl": text for name, text in programs.items()}}
    )


def read_results(path):
    return {entry["name"]: entry for entry in map(json.loads, path.read_text().splitlines())}


def batch(project, *arguments, source="class", out="results.jsonl", **options):
    """The summary, and the results by name."""
    done = project.darn("batch", source, f"--out={out}", "--json", *arguments, **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout), read_results(project.root / out)


def statuses(results):
    return {name: entry["status"] for name, entry in results.items()}


def essence(results):
    """What must not depend on how a batch was run, in its order."""
    return [
        (name, entry["status"], entry["same_as"], entry["hint"], entry["repair"] and entry["repair"]["diff"])
        for name, entry in results.items()
    ]


def git(project, folder, *words, check=True):
    identity = ["-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "init.defaultBranch=main"]
    done = project.run("git", *identity, *words, cwd=project.root / folder)
    assert done.returncode == 0 or not check, done.stderr
    return done


def commit(project, folder, files):
    for name, text in files.items():
        (project.root / folder / name).parent.mkdir(parents=True, exist_ok=True)
        (project.root / folder / name).write_text(text)
    if not (project.root / folder / ".git").exists():
        git(project, folder, "init", "-q")
    git(project, folder, "add", "-A")
    return git(project, folder, "commit", "-qm", "work")
