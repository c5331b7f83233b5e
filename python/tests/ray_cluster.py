"""Runs a sweep on a small Ray cluster, kills one of its workers, and writes the result to result.json.

test_ray.py runs this as a program, since Ray reads some of its settings when it is imported.
"""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path


class Reports(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.end_headers()


def keep_ray_on_this_machine():
    # Even with usage statistics off, a cluster posts one report, which says that they are off.
    server = HTTPServer(("127.0.0.1", 0), Reports)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    os.environ["RAY_USAGE_STATS_REPORT_URL"] = f"http://127.0.0.1:{server.server_port}/"
    os.environ["no_proxy"] = "*"
    # Despite its name, this keeps Ray on loopback on Linux too.
    os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    # Without this file in its home, Ray asks the clouds' metadata addresses where it is running.
    Path("ray_bootstrap_config.yaml").write_text("provider: {type: local}")
    os.environ["HOME"] = os.environ["USERPROFILE"] = os.getcwd()


def main():
    keep_ray_on_this_machine()
    import perilune.ray
    import pytest
    import ray
    from ray.cluster_utils import Cluster

    def sweep(out="s", flag="hidden", **more):
        return perilune.ray.sweep("mine.toml", out, {flag: [4, (4, 4)]}, seeds=3, generations=40, **more)

    with pytest.raises(RuntimeError, match=r"call ray\.init"):
        sweep()
    assert not ray.is_initialized()
    assert not Path("s").exists()

    # Without a count, Ray may ask a metadata address about this machine's TPUs.
    small = {"object_store_memory": 100 << 20, "resources": {"TPU": 0}}
    cluster = Cluster()
    try:
        cluster.add_node(num_cpus=0, include_dashboard=False, **small)
        workers = [cluster.add_node(num_cpus=1, **small) for _ in range(2)]
        ray.init(address=cluster.address)
        assert {node["NodeManagerAddress"] for node in ray.nodes()} <= {"127.0.0.1", "::1"}

        def kill_a_worker(_folder):
            if len(workers) == 2:
                cluster.remove_node(workers.pop(), allow_graceful=False)

        Path("result.json").write_text(json.dumps(sweep(on_run=kill_a_worker)))
        assert len(workers) == 1
        with pytest.raises(ValueError, match="did you mean `hidden`"):
            sweep("other", "hiden")
    finally:
        ray.shutdown()
        cluster.shutdown()


if __name__ == "__main__":
    main()
