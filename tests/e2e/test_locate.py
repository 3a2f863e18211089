"""darn locate: each locator, and what is shown."""

import json

import pytest
from conftest import PYTEST

FILES = {
    "shop/cart.py": """
        RATE = 0.2


        class Cart:
            def __init__(self, prices):
                self.prices = prices

            def total(self, coupon=0):
                net = sum(self.prices)
                if coupon:
                    net = net + coupon
                return net * (1 + RATE)

            def last(self):
                return self.prices[len(self.prices)]
    """,
    "test_cart.py": """
        from shop.cart import Cart

        def test_plain():
            assert Cart([10]).total() == 12

        def test_coupon():
            assert Cart([10, 5]).total(coupon=5) == 12

        def test_last():
            assert Cart([1, 2]).last() == 2
    """,
}


def locate(project, *flags, tests="not last"):
    project.write_files(FILES)
    done = project.darn("locate", "--json", *flags, *PYTEST, "-k", tests)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("locators", ["ochiai", "tarantula", "dstar", "spectrum,metallaxis", "spectrum,muse"])
def test_the_faulty_line_is_first(project, locators):
    first = locate(project, f"--locators={locators}")["locations"][0]
    assert (first["file"], first["line"], first["element"]) == ("shop/cart.py", 11, "Cart.total")


def test_mutation_works_with_no_other_locator(project):
    first = locate(project, "--locators=mutation")["locations"][0]
    assert (first["line"], first["reason"]) == (11, "a change here passes every test")


def test_the_formulas_give_their_values(project):
    scores = {
        name: {place["line"]: place["score"] for place in locate(project, f"--locators={name}")["locations"]}
        for name in ("ochiai", "tarantula", "dstar")
    }
    assert [scores[name][9] for name in scores] == pytest.approx([2**-0.5, 0.5, 0.5])


def test_a_spectrum_tries_no_patch_and_reaches_constants(project):
    report = locate(project, "--locators=spectrum")
    assert report["tried"] == 0
    assert "RATE" in [place["element"] for place in report["locations"]]


def test_a_shared_fixture_counts_for_the_passing_tests_too(project):
    tests = """
        import pytest
        import rates

        @pytest.fixture(scope="module")
        def table():
            return rates.load()

        @pytest.mark.parametrize("key", "aaaa")
        def test_known(table, key):
            assert key in table

        @pytest.mark.parametrize("value", [0, 2, 3, 4])
        def test_double(table, value):
            assert rates.double(value) == 2 * value
    """
    source = "def load():\n    return {'a': 1}\n\ndef double(x):\n    return x * x\n"
    project.write_files({"rates.py": source, "test_rates.py": tests})
    done = project.darn("locate", "--json", "--locators=spectrum", *PYTEST)
    reasons = {place["line"]: place["reason"] for place in json.loads(done.stdout)["locations"]}
    assert next(iter(reasons)) == 5
    assert reasons[2] == "run by 2 of 2 failing tests and 6 of 6 passing"


def test_the_stack(project):
    assert [place["line"] for place in locate(project, "--locators=stack", tests="last")["locations"]] == [15]


def test_text_has_the_line_in_context_with_its_reason(project):
    project.write_files(FILES)
    done = project.darn("locate", *PYTEST, "-k", "not last")
    first = done.stdout.split("\n\n")[0]
    assert "1. shop/cart.py:11 in Cart.total" in first
    assert "run by 1 of 1 failing tests and 0 of 1 passing" in first
    assert ">    11 |             net = net + coupon" in first
    assert "10 |         if coupon:" in first
    assert not (project.root / ".darn").exists()


def test_an_unknown_locator(project):
    project.write_files(FILES)
    done = project.darn("locate", "--locators=ochai", *PYTEST)
    assert done.returncode == 2
    assert "did you mean 'ochiai'" in done.stderr
