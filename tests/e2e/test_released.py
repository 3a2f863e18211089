"""What an earlier release stored opens whole. Add to these fixtures for a new format, and never change them."""

import contextlib
import json
import sqlite3
import struct
from pathlib import Path

import pytest
from conftest import PYTEST

RELEASED = Path(__file__).with_name("released")
WEIGHTS = 3276  # for one word, and sizes of 1
FEES = (
    "FEES = {'air': 9}\n\ndef fee(kind):\n    return «FEES[kind]→FEES.get(kind, 0)»\n\nprint(fee('air'), fee('sea'))\n"
)


def is_within(old, new):
    """A later release may add fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        return all(key in new and is_within(value, new[key]) for key, value in old.items())
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(is_within, old, new))
    return old == new


@pytest.mark.parametrize("version", [1])
def test_a_store(project, version):
    project.write(FEES)
    (project.root / ".darn").mkdir()
    with contextlib.closing(sqlite3.connect(project.root / ".darn/store.sqlite")) as database:
        database.executescript((RELEASED / f"store-{version}.sql").read_text())
    for record in json.loads((RELEASED / f"store-{version}.json").read_text()):
        shown = json.loads(project.darn("show", "--json", record["id"]).stdout)
        assert is_within(record, shown), shown
    assert project.darn("apply", "1").returncode == 0
    assert "FEES.get(kind, 0)" in (project.root / "job.py").read_text()


def test_a_model_of_format_1(project):
    def number(value):
        return struct.pack("<Q", value)

    def text(value):
        return number(len(value)) + value

    fields = b"darn model\n" + number(1) + text(b"python") + number(1) + text(b"return") + number(1) + number(1)
    fields += text(struct.pack("<f", 0.5) * WEIGHTS)
    project.write(
        work="def one():\n    return 0\n", test_work="import work\n\ndef test_it():\n    assert work.one() == 1\n"
    )
    (project.root / ".darn").mkdir()
    (project.root / ".darn/seqgan-python").write_bytes(fields + number(int.from_bytes(fields, "big") % (2**55 - 55)))
    report = project.fix("--generators=seqgan", "--budget=1s", *PYTEST)
    assert report["notes"] == []  # one that is missing or refused gets a note
