"""Tries the downloads in dist/ as a user would. scripts/try-downloads sets up what this needs."""

import array
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
import zlib
from pathlib import Path

import systems
from systems import Failure, System, eventually, run, running

PROJECT = Path(__file__).resolve().parent.parent
DIST = PROJECT / "dist"
TRIED = DIST / "tried"
LICENCES = {"LICENSE-APACHE", "LICENSE-MIT", "crates.txt", "font.md", "rust.html"}
DRAWING_PACKAGES = "libvulkan1 mesa-vulkan-drivers libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0"
# The engine all but holds the craft up, so it lands if Space is held, and crashes if not.
HOP = """craft.thrust = 23200
start = { x = 0, y = 16, vx = 0, vy = 0, angle = 0 }
terrain = { points = [[-200, 30], [-40, 0], [40, 0], [200, 30]], pads = [{ x = 0 }] }
landing.max_speed = 3.5
"""
# There is one of each kind of world.
CHALLENGES = {"wilds": "champion", "freight": "champion", "gauntlet": "fighter", "tiny-moon": "autopilot"}
PYTHON = """import gymnasium, perilune
from gymnasium.utils.env_checker import check_env
check_env(gymnasium.make("perilune/Wilds-v0").unwrapped, skip_render_check=True)
env = gymnasium.make("perilune/Lander-v0", render_mode="rgb_array")
env.reset(seed=0)
while not any((step := env.step(env.unwrapped.expert_action()))[2:4]):
    pass
print(step[4]["outcome"], env.render().max() > 128)
"""


def check(holds: object, claim: str, *evidence: str) -> None:
    if not holds:
        raise Failure("\n".join([f"this is not so: {claim}", *evidence]))
    print(f"ok: {claim}", flush=True)


def download(pattern: str) -> Path:
    found = list(DIST.glob(pattern))
    if len(found) != 1:
        raise Failure(f"dist/ should have one {pattern}: run scripts/package")
    return found[0]


def shows_landing(picture: Path, size: tuple[int, int]) -> bool:
    """Landings are drawn in cyan."""
    cyan = ["-fuzz", "25%", "-fill", "black", "+opaque", "#2ff0e0", "-fuzz", "0", "-threshold", "0"]
    width, height, share = run("convert", picture, *cyan, "-format", "%w %h %[fx:mean]", "info:").split()
    return (int(width), int(height)) == size and 0.001 < float(share) < 0.5


def check_licences(name: str, folder: Path) -> None:
    names = {path.name for path in folder.iterdir()}
    check(LICENCES <= names and " wgpu " in (folder / "crates.txt").read_text(), f"{name} has its licences")


def check_glibc(name: str, binary: Path) -> None:
    headers = run("objdump", "--private-headers", binary)
    newest = max(int(minor) for minor in re.findall(r"GLIBC_2\.(\d+)", headers))
    needed = set(re.findall(r"NEEDED +([\w-]+)", headers))
    glibc = {"libc", "libdl", "libm", "libpthread", "librt", "libutil", "ld-linux-x86-64"}
    check(newest <= 28 and needed <= glibc, f"{name} links to nothing but glibc 2.28")


def is_loud() -> bool:
    words = ["--device=null.monitor", "--format=s16le", "--latency-msec=50"]
    with running("parec", *words, stdout=subprocess.PIPE) as recorder:
        assert recorder.stdout
        return max(array.array("h", recorder.stdout.read(20_000))) > 1_000


def land(game: System, home: Path, has_sound: bool = True, has_gamepads: bool = True) -> None:
    """Lands by the keyboard, and takes a screenshot. `home` is where the game should keep that."""
    (game.folder / "hop.toml").write_text(HOP)
    earlier = set(home.rglob("hop-*.png"))
    words = [*game.launcher, "play", "hop.toml", "--fullscreen"]
    with tempfile.TemporaryFile() as said, running(*words, cwd=game.folder, stderr=said) as program:
        window = run(
            "timeout", "180", "xdotool", "search", "--sync", "--onlyvisible", "--name", "^Perilune - "
        )
        window = window.split()[0]
        run("xdotool", "windowactivate", "--sync", window, "keydown", "space")

        def is_flying_or_has_landed(wanted: str) -> bool:
            title = run("xdotool", "getwindowname", window).strip()
            if not title.endswith(("flying", wanted)):
                run("xdotool", "keyup", "space", "key", "r", "keydown", "space", "sleep", "1")
            return title.endswith(wanted)

        if has_sound:
            eventually("sound", lambda: is_flying_or_has_landed("flying") and is_loud())
            print(f"ok: {game.name} makes sound")
        eventually("a landing", lambda: is_flying_or_has_landed("landed"))
        # The crate for gamepads starts its threads only if the system's part of it works.
        threads = run("ps", "-L", "-o", "comm=", str(program.pid)).split()
        listens = "listens" if has_gamepads else "does not listen"
        check(("gilrs" in threads) == has_gamepads, f"{game.name} {listens} for gamepads")
        run("xdotool", "keyup", "space", "sleep", "3", "key", "F12")
        picture = eventually("a screenshot", lambda: set(home.rglob("hop-*.png")) - earlier).pop()
        run("xdotool", "sleep", "1", "key", "--delay", "400", "Escape", "Up", "Return")
        status = program.wait(180)
        said.seek(0)
        complaints = [line for line in said.read().decode().splitlines() if "cannot hover" not in line]
    shutil.copy(picture, TRIED / f"{game.name}.png")
    check(shows_landing(picture, systems.SCREEN), f"{game.name} lands full screen, and saves a screenshot")
    check(status == 0 and not complaints, f"{game.name} quits, and has printed no complaint", *complaints)


def train(game: System) -> None:
    game.run("train", "scatter", "--steps", "200000000", "--out", "a run", "--force", "--no-pictures")
    check(game.json("eval", "scatter", "--pilot", "a run")["landed"] > 900, f"{game.name} evolves a pilot")


def draw(game: System) -> None:
    game.run("shot", "a run", "--generation", "all", "--size", "960x540", "--out", "ghosts.png")
    picture = TRIED / f"{game.name}, ghosts.png"
    shutil.move(game.folder / "ghosts.png", picture)
    check(shows_landing(picture, (960, 540)), f"{game.name} draws the run")


def check_golden_hashes(game: System) -> None:
    """They are read from the test that pins them."""
    test = (PROJECT / "tests/runs.rs").read_text()
    small = re.findall(r'const SMALL: &str = "(.*)"', test)[0]
    golden = re.findall(r'^    \("(.*)", 0x(\w+)\),$', test, re.MULTILINE)
    if [str(len(golden))] != re.findall(r"const GOLDEN: .*; (\d+)\]", test):
        raise Failure("cannot read the golden hashes in tests/runs.rs")
    for what, expected in golden:
        game.run(*f"train {what} {small} --generations 20 --out golden --force".split())
        files = [game.folder / "golden" / name for name in ["best.json", "history.csv"]]
        found = zlib.crc32(b"".join(file.read_bytes() for file in files))
        check(found == int(expected, 16), f"{game.name} has the golden hash of `{what}`")


def check_challenges(games: list[System]) -> None:
    for scenario, pilot in CHALLENGES.items():
        flights = [f"{game.name}.flight" for game in games]
        for game, flight in zip(games, flights, strict=True):
            game.run("fly", scenario, "--pilot", pilot, "--seed", "1", "--record", flight)
        for game in games:
            verified = [flight["verified"] for flight in game.json("compare", *flights)["flights"]]
            check(
                verified == [True] * len(games), f"{game.name} verifies every system's flight of {scenario}"
            )


def try_linux(debian: System, root: Path, version: str) -> System:
    """Each download gets no more of Debian than it needs, so the order matters."""

    def install(*packages: str) -> None:
        debian.run("apt-get", "install", "--yes", "--no-install-recommends", *packages)

    def brought(pattern: str) -> str:
        return f"./{Path(shutil.copy(download(pattern), debian.folder)).name}"

    name = f"perilune-{version}-linux-x86_64"
    debian.run("tar", "xf", brought(f"{name}.tar.gz"))
    archive = debian.with_program("The archive", f"./{name}/perilune")
    check_glibc(archive.name, debian.folder / name / "perilune")
    check_licences(archive.name, debian.folder / name / "licences")
    train(archive)
    debian.run("apt-get", "update")
    install(*DRAWING_PACKAGES.split())
    libraries = root / "usr/lib/x86_64-linux-gnu"
    check(not (libraries / "libasound.so.2").exists(), "this Debian has no ALSA")
    # apt needs udev, so it cannot be removed.
    hidden = (libraries / "libudev.so.1").rename(root / "libudev.so.1")
    land(archive, root / "root", has_sound=False, has_gamepads=False)
    hidden.rename(libraries / hidden.name)

    debian.run("apt-get", "purge", "--yes", "--autoremove", *DRAWING_PACKAGES.split())
    install(brought(f"perilune_{version}-*_amd64.deb"))
    deb = debian.with_program("The deb", "perilune")
    run("desktop-file-validate", root / "usr/share/applications/perilune.desktop")
    check(deb.run("--version").split() == ["perilune", version], f"The deb is version {version}")
    check_licences(deb.name, root / "usr/share/doc/perilune/licences")
    check((libraries / "libasound.so.2").exists(), "The deb brings ALSA")
    land(deb, root / "root", has_sound=False)
    draw(deb)
    # The way to the sound server brings many libraries, which would have hidden any that the package forgot.
    install("libasound2-plugins")
    (root / "root/.asoundrc").write_text("pcm.!default { type pulse }\n")
    land(deb, root / "root")

    install("python3-venv")
    debian.run("python3", "-m", "venv", "venv")
    debian.run("venv/bin/pip", "install", brought(f"perilune-{version}-*-manylinux_2_28_x86_64.whl"))
    wheel = debian.with_program("The wheel", "venv/bin/perilune")
    installed = next(debian.folder.glob("venv/lib/*/site-packages"))
    check_glibc(wheel.name, next(installed.glob("perilune/_native*.so")))
    check_licences(wheel.name, installed / f"perilune-{version}.dist-info/licenses")
    check(
        debian.run("venv/bin/python", "-c", PYTHON) == "landed True\n",
        "The wheel flies and draws in Gymnasium",
    )
    land(wheel, root / "root")
    return deb


def try_windows(wine: System, home: Path, version: str) -> System:
    name = f"perilune-{version}-windows-x86_64"
    with zipfile.ZipFile(download(f"{name}.zip")) as archive:
        archive.extractall(wine.folder)
    check_licences("The zip", wine.folder / name / "licences")
    # Away from the rest, it shows that it needs no other file.
    program = Path(shutil.move(wine.folder / name / "perilune.exe", wine.folder))
    resources = run("wrestool", "--list", program)
    check(
        "type=group_icon" in resources and "type=version" in resources,
        "perilune.exe has an icon and a version",
    )
    windows = wine.with_program("Windows", program)
    check(windows.run("--version").split() == ["perilune", version], f"perilune.exe is version {version}")
    land(windows, home)
    train(windows)
    draw(windows)
    # cmd.exe holds the history open, as a spreadsheet would.
    force = "perilune train scatter --out kept --force --generations 1 --no-pictures"
    wine.run("cmd", "/c", force)
    (wine.folder / "force.bat").write_text(f"{force} < kept\\history.csv 2>&1\nexit 0\n")
    is_refused = "has it open" in wine.run("cmd", "/c", "force.bat")
    is_whole = all((wine.folder / "kept" / name).exists() for name in ["best.json", "checkpoint.bin"])
    check(is_refused and is_whole, "Windows keeps a run that --force cannot replace")
    return windows


def main() -> None:
    version, arm_program = sys.argv[1:]
    shutil.rmtree(TRIED, ignore_errors=True)
    TRIED.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch:
        root, home = Path(scratch, "debian"), Path(scratch, "wine")
        folder = root / "downloads"
        folder.mkdir(parents=True)
        with systems.desktop(folder), systems.wine(home, folder) as wine:
            linux = try_linux(systems.bare_debian(root, folder), root, version)
            windows = try_windows(wine, home, version)
            arm = systems.arm(folder).with_program("Arm", Path(arm_program).resolve())
            check_challenges([linux, windows, arm])
            for game in [linux, windows, arm]:
                check_golden_hashes(game)
    print(f"All is well. The pictures are in {TRIED}.")


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(f"error: {failure}")
