"""A Slurm of one node, on loopback, with a key and a configuration of its own."""

import contextlib
import getpass
import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

CONFIGURATION = """\
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/munge.socket
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/controller.pid
SlurmdPidFile={folder}/node.pid
NodeName=node NodeHostname={host} NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=node Default=YES
"""
SEARCH_PATH = f"{os.environ['PATH']}:/usr/sbin"


def is_available():
    return all(shutil.which(name, path=SEARCH_PATH) for name in ("munged", "slurmctld", "slurmd", "sbatch"))


def free_ports():
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        return one.getsockname()[1], other.getsockname()[1]


def wait_for(is_ready, log):
    deadline = time.monotonic() + 60
    while not is_ready():
        assert time.monotonic() < deadline, log.read_text()
        time.sleep(0.1)


@contextlib.contextmanager
def cluster():
    """Gives the path for SLURM_CONF."""
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder.chmod(0o755)
        configuration, log, key = folder / "slurm.conf", folder / "log", folder / "key"
        host = socket.gethostname().split(".")[0]
        configuration.write_text(
            CONFIGURATION.format(host=host, ports=free_ports(), user=getpass.getuser(), folder=folder)
        )
        key.write_bytes(os.urandom(128))
        key.chmod(0o600)
        environment = {**os.environ, "SLURM_CONF": str(configuration), "PATH": SEARCH_PATH}
        output = stack.enter_context(log.open("a"))

        def start(*command):
            daemon = stack.enter_context(subprocess.Popen(command, env=environment, stdout=output, stderr=output))
            stack.callback(daemon.terminate)

        def is_idle():
            asked = subprocess.run(["sinfo", "-ho", "%t"], env=environment, capture_output=True, text=True)
            return asked.stdout.strip() == "idle"

        files = [f"--{name}-file={folder}/munge.{name}" for name in ("pid", "seed")]
        start("munged", "--foreground", "--force", f"--key-file={key}", f"--socket={folder}/munge.socket", *files)
        wait_for((folder / "munge.socket").exists, log)
        (folder / "state").mkdir()
        (folder / "spool").mkdir()
        start("slurmctld", "-D")
        start("slurmd", "-D", "-N", "node")
        wait_for(is_idle, log)
        yield configuration
