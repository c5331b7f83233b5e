import json
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PERILUNE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))


@pytest.fixture
def command():
    """Runs the command that the wheel installs."""

    def run(words):
        program = Path(sys.executable).with_name("perilune")
        said = subprocess.run([program, *words.split()], check=True, stdout=subprocess.PIPE).stdout
        return json.loads(said) if "--json" in words else said

    return run


@pytest.fixture
def files_in():
    def read(folder):
        return {
            path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()
        }

    return read
