"""The stages on real Ray clusters, on loopback. Drivers are processes, since Ray takes one over."""

import json
import os
import secrets
import sys
import tempfile

import pytest

from benchmarks.cluster import free_port, loopback_cluster
from spacy_scripts.corpus.cluster import LOOPBACK

from ..cli.commands import SAMPLE, contents, fail, run
from ..toys import run_python

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="two nodes need Linux")

COMMANDS = """
import json, sys
from spacy_scripts.cli.app import app
for arguments in json.loads(sys.argv[1]):
    app(arguments, standalone_mode=False)
"""

LOCAL = """
import os, sys
from spacy_scripts.errors import InputError
from spacy_scripts.corpus.shards import run_jobs

out = sys.stdout

def work(job):
    if job == "fatal" and not os.path.exists(sys.argv[1]):
        os.mkdir(sys.argv[1])
        os._exit(1)
    if job == "bad":
        raise InputError("a bad shard")
    return os.environ["https_proxy"]

try:
    for result in run_jobs(work, ["fatal", "bad"], 1, "local"):
        print(result, os.environ["https_proxy"], file=out)
except InputError as error:
    print(error)
"""


def shards(folder):
    return {path: data for path, data in contents(folder).items() if path.name[0] != "."}


def test_two_nodes_give_the_local_output_though_a_worker_and_the_driver_die(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def stages(folder):
        # A chained URL is not a local path to us, but all processes can reach it.
        url = f"simplecache::file://{tmp_path}/{folder}/stories"
        return [
            ["parse", str(SAMPLE), "-o", f"{folder}/parsed", "--shard-words=1"],
            ["extract", f"{folder}/parsed", "-o", url, "--n-process=1"],
            ["annotate", str(SAMPLE)],
        ]

    *_, records = (run(*command, "--n-process", 1) for command in stages("local"))
    parsed = tmp_path / "ray" / "parsed"
    with loopback_cluster(2) as nodes:
        nodes.interrupt(stages("ray")[0], parsed, "*.spacy")
        assert not (parsed / "manifest.json").exists()
        finished = {file: file.stat().st_ino for file in sorted(parsed.glob("*.spacy"))}
        commands = [[*command, f"--ray-address={nodes.address}"] for command in stages("ray")]
        printed = run_python(COMMANDS, json.dumps(commands), env=os.environ | nodes.env)
    assert finished and finished == {file: file.stat().st_ino for file in finished}
    assert shards(tmp_path / "ray") == shards(tmp_path / "local")
    assert printed.splitlines()[2:] == records.splitlines()


def test_a_local_cluster_retries_quietly_and_passes_on_proxies_and_errors(tmp_path):
    proxy = f"http://127.0.0.1:{free_port()}"
    with tempfile.TemporaryDirectory(prefix="ray", dir="/tmp") as folder:
        env = {"RAY_TMPDIR": folder, "RAY_AUTH_TOKEN": secrets.token_hex(), "https_proxy": proxy}
        printed = run_python(LOCAL, tmp_path / "died", env=os.environ | env)
    assert printed.splitlines() == [f"{proxy} {proxy}", "a bad shard"]


def test_a_missing_cluster_or_a_missing_ray_is_named(parsed, tmp_path, monkeypatch):
    for name, value in LOOPBACK.items():
        monkeypatch.setenv(name, value)
    address = f"127.0.0.1:{free_port()}"
    command = ("extract", parsed, "-o", tmp_path, "--ray-address")
    assert f"Cannot join a Ray cluster at {address}" in fail(*command, address)
    monkeypatch.setitem(sys.modules, "ray", None)
    assert "the `ray` extra" in fail(*command, "local")
