"""A Ray cluster on loopback, started by `ray start`, that leaves other clusters alone."""

import os
import secrets
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from spacy_scripts.corpus.cluster import LOOPBACK, NODE

from .processes import COMMAND, start, wait_until

# A second node needs clusters enabled, and Ray then finds its own address by asking for the
# route to a public DNS server. This is the `ray` command with that answered in advance.
_RAY = f"""
import os, unittest.mock, ray.scripts.scripts
os.environ.update({LOOPBACK})
lookup = "ray._private.services.node_ip_address_from_perspective"
with unittest.mock.patch(lookup, return_value="127.0.0.1"):
    ray.scripts.scripts.main()
"""


class Cluster:
    """Nodes of one core each. The first is the head. A driver needs the variables in `env`."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.port = folder, free_port()
        self.address = f"127.0.0.1:{self.port}"
        self.env = {"RAY_AUTH_TOKEN": secrets.token_hex(), "RAY_TMPDIR": str(folder)}
        self.nodes: list[subprocess.Popen] = []

    def add_node(self) -> None:
        """Start a node, and wait until it has joined."""
        head = ["--head", f"--port={self.port}", "--include-dashboard=false"]
        command = [
            *(sys.executable, "-c", _RAY, "start", "--block"),
            *([f"--address={self.address}"] if self.nodes else head),
            "--node-ip-address=127.0.0.1",
            "--disable-usage-stats",
            "--num-cpus=1",
            "--num-gpus=0",
            f"--object-store-memory={128 * 2**20}",
            *(
                f"--{port}-port=0"
                for port in ("min-worker", "max-worker", "dashboard-agent-listen")
            ),
        ]
        env = (
            os.environ | dict.fromkeys(LOOPBACK, "1") | NODE | self.env | {"PYTHONUNBUFFERED": "1"}
        )
        log = self.folder / f"node-{len(self.nodes)}.log"
        with log.open("w") as file:
            self.nodes.append(subprocess.Popen(command, env=env, stdout=file, stderr=file))
        try:
            wait_until(lambda: "Ray runtime started" in log.read_text(), self.nodes[-1])
        except RuntimeError as error:
            raise RuntimeError(log.read_text()) from error

    def interrupt(self, arguments: Sequence[object], shards: Path, pattern: str) -> None:
        """Run a command. Kill a worker in mid-job and, a few shards later, the driver."""
        driver = start([*COMMAND, *arguments, "--ray-address", self.address], self.env)
        try:
            wait_until(lambda: any(shards.glob(pattern)), driver)
            wait_until(self._kill_busy_worker, driver)
            before = len(list(shards.glob(pattern)))
            wait_until(lambda: len(list(shards.glob(pattern))) > before + 2, driver)
        finally:
            kill(driver)

    def _kill_busy_worker(self) -> bool:
        for node in self.nodes:
            for process in psutil.Process(node.pid).children(recursive=True):
                with suppress(psutil.Error):
                    if "".join(process.cmdline()).startswith("ray::_run"):
                        process.kill()
                        return True
        return False


@contextmanager
def loopback_cluster(nodes: int) -> Iterator[Cluster]:
    """A running cluster. Only its own processes are stopped, which `ray stop` cannot do."""
    # Ray's sockets need a short path.
    with tempfile.TemporaryDirectory(prefix="ray", dir="/tmp") as folder:
        cluster = Cluster(Path(folder))
        try:
            for _ in range(nodes):
                cluster.add_node()
            yield cluster
        finally:
            for node in reversed(cluster.nodes):
                kill(node)


def kill(process: subprocess.Popen) -> None:
    """Kill a process that we started and all that it started, with no time to tidy up."""
    if process.poll() is None:
        parent = psutil.Process(process.pid)
        for member in (parent, *parent.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                member.kill()
    process.wait()


def free_port() -> int:
    """A port on loopback that nothing listens on."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]
