from pathlib import Path

import perilune.ray
import pytest
import ray
from ray.cluster_utils import Cluster


@pytest.fixture
def cluster(monkeypatch, tmp_path):
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    # Even so, without this file Ray asks the clouds' metadata addresses where it is running.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
    monkeypatch.setenv("HOME", str(tmp_path))
    small = {"object_store_memory": 100 << 20}
    cluster = Cluster(
        initialize_head=True, head_node_args={"num_cpus": 0, "include_dashboard": False, **small}
    )
    workers = [cluster.add_node(num_cpus=1, **small) for _ in range(2)]
    ray.init(address=cluster.address)
    yield cluster, workers
    ray.shutdown()
    cluster.shutdown()


def test_a_sweep_outlives_a_worker_and_has_the_bytes_of_the_command_line(cluster, command, files_in):
    cluster, workers = cluster
    Path("mine.toml").write_text("extends = 'scatter'\ntraining.population = 60")

    def kill_a_worker(_folder):
        if len(workers) == 2:
            cluster.remove_node(workers.pop(), allow_graceful=False)

    result = perilune.ray.sweep(
        "mine.toml", "s", {"hidden": [4, (4, 4)]}, seeds=3, generations=40, on_run=kill_a_worker
    )
    assert len(workers) == 1
    Path("s").rename("on-ray")
    assert result == command("sweep mine.toml --out s --vary hidden=4,4+4 --seeds 3 --generations 40 --json")
    assert files_in("on-ray") == files_in("s")

    with pytest.raises(ValueError, match="did you mean `hidden`"):
        perilune.ray.sweep("mine.toml", "other", {"hiden": [4]})
