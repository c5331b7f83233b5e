"""Sweeps on a Ray cluster. This needs the extra ``perilune[ray]``, on every node."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from perilune._convert import StrPath, as_flag, as_flags
from perilune.runs import Run

try:
    import ray
except ImportError as error:
    raise ImportError("sweeps on a cluster need Ray: install perilune with the extra [ray]") from error

# A run's folder, by the path of each file within it.
Files = dict[str, bytes]

# A run goes on from its checkpoint, so that comes last, and the history that it counts on comes first.
WRITING_ORDER = {"history.csv": -1, "checkpoint.bin": 1}


def _read(folder: Path) -> Files:
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("[!.]*")
        if path.is_file()
    }


def _write(folder: Path, files: Files) -> None:
    (folder / "keyframes").mkdir(exist_ok=True)
    for thinned in [path for path in folder.glob("keyframes/*.bin") if f"keyframes/{path.name}" not in files]:
        thinned.unlink()
    for name in sorted(files, key=lambda name: WRITING_ORDER.get(name, 0)):
        unfinished = folder / ".saving-from-ray"
        unfinished.write_bytes(files[name])
        unfinished.replace(folder / name)


def _finish(files: Files, threads: int) -> Files:
    with tempfile.TemporaryDirectory() as folder:
        _write(Path(folder), files)
        Run(folder).resume(threads)
        return _read(Path(folder))


def _command(words: list[str]) -> dict[str, Any]:
    done = subprocess.run(
        [sys.executable, "-m", "perilune", *words, "--json"],
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    if done.returncode != 0:
        raise (ValueError if done.returncode == 2 else RuntimeError)(
            done.stderr.strip().removeprefix("error: ")
        )
    if "--prepare" not in words:
        sys.stderr.write(done.stderr)
    result: dict[str, Any] = json.loads(done.stdout)
    return result


def sweep(
    scenario: StrPath,
    out: StrPath,
    vary: Mapping[str, Sequence[object]],
    seeds: int = 5,
    *,
    threads: int = 1,
    on_run: Callable[[Path], None] | None = None,
    **settings: object,
) -> dict[str, Any]:
    """Does what ``perilune sweep`` does, with a Ray task for each run, and returns what its ``--json`` prints.

    It uses the Ray that the caller has started or joined with ``ray.init``, and never starts one.

    Each run travels to a worker and back, so the nodes need no shared disk and no scenario file. A run whose
    worker dies is trained again on another. If this call is stopped, repeating it goes on.

    Args:
        vary: The values of each flag, such as ``{"mutation-rate": [0.05, 0.2]}``.
        threads: The cores that each run takes.
        on_run: Called with each run's folder as it comes back.
        settings: Other flags of training, such as ``generations=50``.
    """
    # Ray would start by itself at the first task, open ports, and ask the clouds' metadata addresses where it is.
    if not ray.is_initialized():
        raise RuntimeError(
            "a sweep uses only a Ray that you have started: call ray.init(address) first, "
            "or use the command `perilune sweep` on one machine"
        )
    words = ["sweep", os.fspath(scenario), f"--out={os.fspath(out)}", f"--seeds={seeds}"]
    words += [f"--{name.replace('_', '-')}={value}" for name, value in as_flags(settings)]
    for name, values in vary.items():
        words.append(f"--vary={name}={','.join(as_flag(value).replace(',', '+') for value in values)}")
    task = ray.remote(_finish).options(num_cpus=threads, max_retries=10)
    folders = map(Path, _command([*words, "--prepare"])["unfinished"])
    pending = {task.remote(_read(folder), threads): folder for folder in folders}
    try:
        while pending:
            [done], _ = ray.wait(list(pending))
            folder = pending.pop(done)
            _write(folder, ray.get(done))
            if on_run:
                on_run(folder)
    finally:
        for unwanted in pending:
            ray.cancel(unwanted)
    return _command(words)
