"""`darn show --test`."""

import pytest
from conftest import INTERPRETERS

PYTHON = INTERPRETERS[max(INTERPRETERS)]
SHOP = """
    import dataclasses, datetime, decimal, enum
    class Size(enum.Enum):
        BIG = 2
    @dataclasses.dataclass(frozen=True)
    class Order:
        fees: dict
        size: Size = Size.BIG
        day: datetime.date = datetime.date(2030, 1, 31)
        def total(self, *extras, base=decimal.Decimal("1.5"), **rest):
            return base + sum(extras) + «self.fees["post"]→self.fees.get("post", 0)»
    def fee(row, other=None):
        return «row["fee"]→row.get("fee", 0)»
    def fees(rows):
        for row in rows:
            yield «row["fee"]→row.get("fee", 0)»
    def inverse(number):
        return 1 / number
    def scaled(number):
        return inverse(«number→number or 1»)
    def last(items):
        item = items.pop()
        return «item["fee"]→item.get("fee", 0)»
"""


def heal(project, python, call):
    project.write(f"from store import shop\ncycle = []\ncycle.append(cycle)\n{call}\n", store__shop=SHOP)
    assert project.with_fix(python, "job.py").returncode == 0
    return project.darn("show", "--test")


@pytest.mark.parametrize(
    ("call", "assertion"),
    [
        ("shop.fee({'a': (1,), 'b': {b'x'}, 'c': float('nan'), 'd': '\\x1b\\u202e'})", "== 0"),
        ("shop.Order({}).total(1, 2, more=None)", "== decimal.Decimal('4.5')"),
        ("list(shop.fees([{'fee': 1}, {}]))", "== [1, 0]"),
        ("shop.scaled(0)", "== 1.0"),
    ],
)
def test_the_regression_test_fails_until_the_patch_is_applied(project, python, call, assertion):
    shown = heal(project, python, call)
    assert f"assert result {assertion}" in shown.stdout, shown.stderr
    (project.root / "test_crash.py").write_text(shown.stdout)
    runner = "import test_crash as t; next(v for k, v in vars(t).items() if k.startswith('test_'))()"
    assert "shop.py" in project.run(python, "-c", runner).stderr
    assert project.darn("apply").returncode == 0
    assert project.run(python, "-c", runner).returncode == 0


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        ("shop.fee({}, cycle)", "the argument `other` of fee: it contains itself"),
        ("shop.fee({}, iter([]))", "a list_iterator cannot be spelled"),
        ("shop.fee({}, [0] * 9999)", "too large"),
        ("shop.last([{}])", "does not crash alike"),
        ("class Local: pass\nshop.fee({}, Local())", "importing job.py would run it"),
    ],
)
def test_there_is_a_reason_where_there_is_no_test(project, call, reason):
    shown = heal(project, PYTHON, call)
    assert (shown.returncode, shown.stdout) == (1, "")
    assert reason in shown.stderr
