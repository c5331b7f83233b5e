"""The systems that the downloads are tried on, and the screen and sound server that they share."""

import json
import os
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")
Words = Sequence[str | Path]

SCREEN = (800, 600)
CERTIFICATES = Path("/etc/ssl/certs/ca-certificates.crt")


class Failure(Exception):
    pass


def run(*words: str | Path, cwd: Path | None = None) -> str:
    done = subprocess.run(
        words, check=False, cwd=cwd, capture_output=True, text=True, stdin=subprocess.DEVNULL
    )
    if done.returncode != 0:
        raise Failure(f"{' '.join(map(str, words))}\n{done.stdout}{done.stderr}")
    return done.stdout


def eventually(what: str, look: Callable[[], T | None]) -> T:
    """The deadline only ends a trial that would hang."""
    deadline = time.monotonic() + 180
    while not (found := look()):
        if time.monotonic() > deadline:
            raise Failure(f"gave up waiting for {what}")
        time.sleep(0.1)
    return found


@contextmanager
def running(*words: str | Path, **options: Any) -> Iterator["subprocess.Popen[bytes]"]:
    with subprocess.Popen(words, **{"stderr": subprocess.DEVNULL, **options}) as process:
        try:
            yield process
        finally:
            process.terminate()


@dataclass(frozen=True)
class System:
    """It runs programs in `folder`, which all the systems share."""

    name: str
    launcher: Words
    folder: Path

    def with_program(self, name: str, program: str | Path) -> "System":
        return replace(self, name=name, launcher=[*self.launcher, program])

    def run(self, *words: str | Path) -> str:
        return run(*self.launcher, *words, cwd=self.folder)

    def json(self, *words: str) -> Any:
        return json.loads(self.run(*words, "--json"))


@contextmanager
def desktop(folder: Path) -> Iterator[None]:
    """Programs that are started meanwhile get a display of their own, and a sound server without speakers."""
    screen = f"{SCREEN[0]}x{SCREEN[1]}x24"
    with running(
        "Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", screen, stdout=subprocess.PIPE
    ) as server:
        assert server.stdout
        os.environ.pop("WAYLAND_DISPLAY", None)
        os.environ["DISPLAY"] = f":{int(server.stdout.readline())}"
        os.environ["PULSE_SERVER"] = f"unix:{folder}/sound"
        protocol = f"module-native-protocol-unix auth-anonymous=1 socket={folder}/sound"
        sound = ["-n", "--exit-idle-time=-1", "--use-pid-file=no", "-L", "module-null-sink", "-L", protocol]
        own = {**os.environ, "HOME": str(folder), "XDG_RUNTIME_DIR": str(folder)}
        with (
            running("openbox", "--startup", f"touch {folder}/managed", env=own, stdout=subprocess.DEVNULL),
            running("pulseaudio", *sound, env=own),
        ):
            eventually("the desktop", lambda: (folder / "managed").exists() and (folder / "sound").exists())
            yield


def bare_debian(root: Path, folder: Path) -> System:
    """`folder` lies in `root`. Each command has mounts of its own, so none is left behind."""
    run("debootstrap", "--variant=minbase", "bookworm", root)
    # The way to pip's packages may need a certificate that only this machine has.
    shutil.copy(CERTIFICATES, root / "root")
    inside = Path("/") / folder.relative_to(root)
    variables = [
        "PATH=/usr/sbin:/usr/bin:/sbin:/bin",
        "HOME=/root",
        "DEBIAN_FRONTEND=noninteractive",
        f"PIP_CERT=/root/{CERTIFICATES.name}",
        f"DISPLAY={os.environ['DISPLAY']}",
        f"PULSE_SERVER=unix:{inside}/sound",
    ]
    enter = ["unshare", "--mount-proc", f"--root={root}", f"--wd={inside}"]
    return System("Debian", [*enter, "env", "--ignore-environment", *variables], folder)


@contextmanager
def wine(home: Path, folder: Path) -> Iterator[System]:
    """Wine links the user's folders into `home`, so it is given an empty one."""
    home.mkdir()
    # The overrides keep it from offering to download Mono and Gecko.
    variables = [
        f"HOME={home}",
        f"WINEPREFIX={home}/.wine",
        "WINEDEBUG=-all",
        "WINEDLLOVERRIDES=mscoree,mshtml=",
    ]
    # Otherwise the first command would start its services, which would hold that command's output open.
    subprocess.run(
        ["env", *variables, "sh", "-c", "mkdir $WINEPREFIX && wineserver -p && wine wineboot --init"],
        check=True,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    try:
        # Windows has had this since version 8, and Debian 12's Wine lacks it.
        library = home / ".wine/drive_c/windows/system32/bcryptprimitives.dll"
        if not library.exists():
            (home / "random.def").write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
            run("x86_64-w64-mingw32-gcc", "-shared", "-o", library, home / "random.def")
        yield System("Wine", ["env", *variables, "wine"], folder)
    finally:
        run("env", *variables, "wineserver", "--kill")


def arm(folder: Path) -> System:
    return System("QEMU", ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"], folder)
