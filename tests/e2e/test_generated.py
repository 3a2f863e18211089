"""A short run of the property in generated.py."""

import collections
import subprocess
from pathlib import Path

import generated
import pytest
from conftest import INTERPRETERS


@pytest.mark.slow
@pytest.mark.unchecked
def test_a_healed_run_is_the_fixed_programs_or_is_declined():
    results = list(generated.trials(60, list(INTERPRETERS.values())))
    assert [(seed, python, said) for seed, python, verdict, said in results if verdict == "HARMED"] == []
    assert collections.Counter(verdict for _, _, verdict, _ in results)["resumed"] > len(results) / 2


def test_the_model_of_the_stack_fits_the_standard_library(python):
    here = Path(__file__).parent
    command = [python, "-B", here / "check_flows.py", here.parents[1] / "runtime/python/darn_runtime", "40"]
    *faults, count = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    assert faults == []
    assert int(count) > 100
