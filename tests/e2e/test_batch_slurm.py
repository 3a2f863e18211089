"""darn batch --slurm, on a real Slurm."""

import signal
import subprocess

import pytest
import slurm
from classes import RIGHT, STARTS_AT_ONE, SUBTRACTS, TAUGHT, UNIFIES, batch, essence, lay_class
from conftest import DARN


@pytest.mark.slow
@pytest.mark.skipif(not slurm.is_available(), reason="Slurm is not installed")
def test_gives_the_local_results_also_after_a_refusal_and_an_interrupt(project):
    project.root = project.folder / "it's 100%j $(here)"
    lay_class(project, {"s1": UNIFIES, "s2": RIGHT, "s3": STARTS_AT_ONE, "s4": UNIFIES, "s5": SUBTRACTS})
    (project.root / "class/s6").mkdir()
    wanted = essence(batch(project, *TAUGHT, out="local.jsonl")[1])
    command = ["batch", "class", "--out=results.jsonl", "--slurm", "--shards=3", *TAUGHT]
    with slurm.cluster() as configuration:
        project.environment["SLURM_CONF"] = str(configuration)
        refused = project.darn(*command, env={**project.environment, "SBATCH_PARTITION": "absent"})
        assert refused.returncode == 2
        assert "Slurm refused the jobs" in refused.stderr and "partition" in refused.stderr

        def queue():
            return project.run("squeue", "--noheader").stdout

        project.run("scontrol", "update", "PartitionName=all", "State=DOWN")
        with subprocess.Popen([DARN, *command], cwd=project.root, env=project.environment) as waiting:
            slurm.wait_for(queue, configuration.with_name("log"))
            waiting.send_signal(signal.SIGINT)
        assert (waiting.returncode, queue()) == (-signal.SIGINT, "")
        project.run("scontrol", "update", "PartitionName=all", "State=UP")

        assert essence(batch(project, *command[3:])[1]) == wanted
        assert project.run("scontrol", "show", "jobs").stdout.count("JobState=COMPLETED") == 3
    assert not (project.root / "results.jsonl.shards").exists()
