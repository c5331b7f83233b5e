import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

# Runs the command that follows in a network namespace that has nothing but loopback.
UNSHARE = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def test_a_sweep_outlives_a_worker_and_has_the_bytes_of_the_command_line(command, files_in):
    Path("mine.toml").write_text(
        "extends = 'scatter'\nname = 'Луна'\ntraining.population = 60", encoding="utf-8"
    )
    # Debian keeps `ip` out of an ordinary user's path.
    variables = {**os.environ, **ASCII_LOCALE, "PATH": os.pathsep.join([os.environ["PATH"], "/usr/sbin"])}
    can_unshare = (
        shutil.which("unshare")
        and subprocess.run([*UNSHARE, "true"], env=variables, check=False).returncode == 0
    )
    program = [sys.executable, Path(__file__).with_name("ray_cluster.py")]
    subprocess.run(UNSHARE + program if can_unshare else program, env=variables, check=True)

    Path("s").rename("on-ray")
    expected = command("sweep mine.toml --out s --vary hidden=4,4+4 --seeds 3 --generations 40 --json")
    assert json.loads(Path("result.json").read_bytes()) == expected
    assert "Луна" in str(expected)
    assert files_in("on-ray") == files_in("s")
