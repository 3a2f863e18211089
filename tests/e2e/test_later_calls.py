"""The count and the sample of the later calls that took a patch."""

import json

import pytest
from conftest import INTERPRETERS

PYTHON = INTERPRETERS[max(INTERPRETERS)]
ROWS = '[{"id": 1, "fee": 1}, {"id": 2}, {"id": 3, "fee": 1}, {"id": 4}, {"id": 5}]'


def later_calls(project, *words):
    return json.loads(project.darn("show", "--json", *words).stdout)["later_calls"]


@pytest.mark.parametrize(
    "body",
    [
        'return «row["fee"]→row.get("fee", 0)»',
        '«→if "fee" not in row:\n        return 0\n    »return row["fee"]',
        '«→if "fee" not in row: return 0\n    »return row["fee"]',
        '«return row["fee"]→try:\n        return row["fee"]\n    except KeyError:\n        return 0»',
        'try:\n        return row["fee"]\n    except «TypeError→(TypeError, KeyError)»:\n        return 0',
        'total = 0\n    «→if "fee" in row:\n        »total += row["fee"]\n    return total',
    ],
)
def test_the_records_that_a_patch_affects_are_found(project, python, body):
    project.write(f"def fee(row):\n    {body}\nfor row in {ROWS}:\n    print(fee(row))\n")
    project.assert_healed(python, "job.py")
    calls = later_calls(project)
    assert (calls["count"], calls["samples"]) == (2, ["fee: row={'id': 4}", "fee: row={'id': 5}"])
    assert "2 later calls took the patched path" in project.darn("show").stdout


@pytest.mark.parametrize("opening", ["if True:", "def main():"])
def test_the_turns_of_a_loop_that_was_running_are_counted(project, python, opening):
    loop = f'for row in {ROWS}:\n        print(«row["fee"]→row.get("fee")»)'
    project.write(f"{opening}\n    {loop}\n{'main()' if 'main' in opening else ''}\n")
    project.assert_healed(python, "job.py")
    assert [sample.partition(": ")[2] for sample in later_calls(project)["samples"]] == [
        "row={'id': 4}",
        "row={'id': 5}",
    ]


def test_the_sample_is_bounded_and_the_count_is_not(project):
    source = """
        def fee(row):
            return «row["fee"]→row.get("fee", 0)»
        print(sum(fee({"id": n, "text": "x" * 9999, "list": [0] * 999}) for n in range(3001)))
    """
    project.write(source)
    project.assert_healed(PYTHON, "job.py")
    calls = later_calls(project)
    assert (calls["count"], len(calls["samples"]), calls["partial"]) == (3000, 20, False)
    assert max(map(len, calls["samples"])) < 300
    assert project.darn("forget", "1").returncode == 0
    assert not list((project.root / ".darn").glob("calls-*"))


def test_counting_stops_where_it_would_cost_too_much(project):
    source = """
        import glob
        def fee(row):
            return «row["fee"]→row.get("fee", 0)»
        fee({})
        while not any("stopped" in open(name).read() for name in glob.glob(".darn/calls-*")):
            for _ in range(10000):
                fee({})
    """
    project.write(source)
    assert "at least" in project.with_fix(PYTHON, "job.py").stderr
    assert later_calls(project)["partial"]


def test_sampling_runs_none_of_the_programs_code_and_keeps_nothing_alive(project, python):
    source = """
        class Nosy(type):
            __name__ = property(lambda kind: print("name") or "Nosy")
            def __eq__(kind, other):
                print("compared")
            __hash__ = type.__hash__
        class Loud(metaclass=Nosy):
            def __repr__(self):
                print("repr")
                return "loud"
            def __del__(self):
                print("freed")
        class Row(dict):
            __repr__ = Loud.__repr__
        def fee(row, extra):
            return «row["fee"]→row.get("fee", 0)»
        fee({}, None)
        cycle = []
        cycle.append(cycle)
        for extra in (10**5000, cycle, "\\x1b[2J\\n\\udce9"):
            fee({"loud": Loud()}, extra)
            print("after")
        fee(Row(), None)
    """
    project.write(source)
    assert project.with_fix(python, "job.py").stdout == "freed\nafter\n" * 3
    samples = later_calls(project)["samples"]
    assert samples[0] == "fee: row={'loud': <Loud>}, extra=<int>"
    assert samples[3] == "fee: row=<Row>, extra=None"


def test_a_later_patch_can_rewind_through_a_line_that_is_counted(project, python):
    source = """
        def fee(row):
            return «row["fee"]→row.get("fee", 0)»



        def share(row):
            people = «row["people"]→row["people"] or 1»
            total = fee(row) + 6
            return total / people
        for row in [{"people": 1, "fee": 1}, {"people": 2}, {"people": 0}, {"people": 3}]:
            print(share(row))
    """
    diffs = []
    for kept in ("→row.get", '→row["people"]'):
        lines = [line if kept in line else line.split("→")[0].replace("«", "") for line in source.split("\n")]
        project.write("\n".join(lines))
        diffs.append(f"--candidate={project.diff().rename(project.folder / str(len(diffs)))}")
    done = project.darn("run", "--generators=none", *diffs, "--", python, "job.py")
    assert done.stdout == "7.0\n3.0\n6.0\n2.0\n", done.stderr
    assert later_calls(project, "1")["samples"][-1] == "fee: row={'people': 3}"


def test_forked_workers_add_to_the_count(project):
    source = """
        import os
        def fee(row):
            return «row["fee"]→row.get("fee", 0)»
        fee({})
        fee({"in": "parent"})
        for number in range(2):
            if os.fork() == 0:
                fee({"in": number})
                os._exit(0)
            os.wait()
    """
    project.write(source)
    assert "3 later calls" in project.assert_healed(PYTHON, "job.py").stderr
