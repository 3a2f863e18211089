"""A short run of the property in generated.py."""

import collections

import generated
from conftest import INTERPRETERS


def test_a_healed_run_is_the_fixed_programs_or_is_declined():
    results = list(generated.trials(60, list(INTERPRETERS.values())))
    assert [(seed, python, said) for seed, python, verdict, said in results if verdict == "HARMED"] == []
    assert collections.Counter(verdict for _, _, verdict, _ in results)["resumed"] > len(results) / 2
