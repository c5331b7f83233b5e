"""Takes the figures of docs/figures.md. Speeds are ratios between programs run in turn."""

import argparse
import csv
import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import mean, median
from typing import Any

import fuel_bound
import large

UNSEEN = "10000"
# The drift and the pad's x, for plans over level ground.
LEVEL_STARTS = [(0, 0), (10, 0), (10, 250)]
# Each takes a few seconds.
TRAININGS = [
    "scatter --steps 300000000",
    "scatter --preset textbook --steps 100000000",
    "descent --generations 4",
    "tiny-moon --generations 12",
    "titan --generations 40",
    "the-battery --generations 12",
    "the-helm --generations 3",
]
LANDFORMS = ["hills", "range", "crater", "spire", "ledge", "cave"]
FAULTY_WILDS = """extends = "wilds"
sensors = { delay = [0, 0.3], position = 1, velocity = 0.15, angle = 1, range = 0.02 }
"""
LEARNERS = [
    "--preset textbook",
    "--steps 300000000",
    "--steps 3000000000",
    "",
    "--objective fuel",
    "--objective time",
    "--objective precision",
    "--optimizer es",
    "--optimizer es --objective fuel --steps 6000000000",
    "--genome gains",
    "--genome gains --objective fuel",
]


def level_scenario(vx: int, pad: int) -> str:
    return f"start.vx = {vx}\nterrain = {{ points = [[-500, 0], [500, 0]], pads = [{{ x = {pad} }}] }}\n"


class Bench:
    def __init__(self, program: str, scratch: Path, rounds: int, against: str | None) -> None:
        self.program, self.scratch, self.rounds = program, scratch, rounds
        self.programs = [program, against] if against else [program]

    def call(self, *words: str, program: str | None = None) -> Any:
        done = subprocess.run([program or self.program, *words, "--json"], capture_output=True, check=True)
        return json.loads(done.stdout)

    def train(self, scenario: str, flags: str, seed: int) -> tuple[str, Any]:
        run = str(self.scratch / "run")
        words = ["--out", run, "--force", "--no-pictures", "--seed", str(seed), *flags.split()]
        return run, self.call("train", scenario, *words)

    def speed(self) -> None:
        cases = [
            "--threads 1 --decide-every 1",
            "--threads 1 --decide-every 1 --preset textbook",
            "--threads 1",
            "--threads 2",
        ]
        peer_script = str(Path(__file__).with_name("numba_lander.py"))
        runs = [(program, case) for case in cases for program in self.programs]
        rounds = []
        for _ in range(self.rounds):
            said = subprocess.check_output([sys.executable, peer_script]).split()
            live_share, peer = map(float, said[1::2])
            results = [self.call("bench", "sim", *case.split(), program=program) for program, case in runs]
            rates = {run: result["steps_per_second"] for run, result in zip(runs, results, strict=True)}
            rounds.append((peer, rates))
        millions = median(peer for peer, _ in rounds) / 1e6
        print(f"the Numba peer: {millions:.0f} million steps a second, {millions * live_share:.0f} live")
        for case in cases:
            own = self.program, case
            times_peer = median(rates[own] / peer for peer, rates in rounds)
            cells = [
                f"{median(rates[own] for _, rates in rounds) / 1e6:.0f}",
                f"{times_peer:.2f}",
                f"{times_peer / live_share:.1f}",
            ]
            for other in self.programs[1:]:
                cells.append(f"{median(rates[own] / rates[other, case] for _, rates in rounds):.2f}")
            print(f"| `{case}` | {' | '.join(cells)} |")
        for population in ["1000", "10000", "100000"]:
            result = self.call("bench", "sim", "--population", population, "--seconds", "4")
            seconds, rate = result["seconds"] / result["generations"], result["steps_per_second"] / 1e6
            print(f"{population} genomes: {seconds:.3f} s a generation, {rate:.0f} million steps a second")

    def cost(self, program: str, command: str) -> tuple[float, float]:
        """Seconds of processor time, and megabytes at the peak."""
        paths = {"SCENARIO": self.scratch / "large.toml", "OUT": self.scratch / "out"}
        words = [word.format(**paths) for word in command.split()]
        with tempfile.TemporaryFile() as said:
            child = subprocess.Popen([program, *words], stdout=said, stderr=said)
            _, status, usage = os.wait4(child.pid, 0)
            if status != 0:
                said.seek(0)
                sys.exit(f"{program} {command} failed: {said.read().decode()}")
        return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)

    def training(self) -> None:
        """With --against, both programs must have flown the very same flights."""
        for training in TRAININGS:
            rounds, histories = [], set()
            for _ in range(self.rounds):
                seconds = []
                for program in self.programs:
                    seconds.append(self.cost(program, f"train {training} {large.QUIETLY}")[0])
                    histories.add((self.scratch / "out" / "history.csv").read_text())
                rounds.append(seconds)
            if len(histories) > 1:
                sys.exit(f"train {training} gave different histories")
            steps = int(list(csv.DictReader(histories.pop().splitlines()))[-1]["steps"])
            cells = [f"{steps / median(column) / 1e6:.3g}" for column in zip(*rounds, strict=True)]
            if len(self.programs) > 1:
                cells.append(f"{median(other / own for own, other in rounds):.2f}")
            print(f"| `{training}` | {' | '.join(cells)} |", flush=True)

    def growth(self) -> None:
        for job in large.JOBS:
            cells = []
            for program in self.programs:
                costs = []
                for size in [job.size, 10 * job.size]:
                    (self.scratch / "large.toml").write_text(job.scenario(size))
                    costs.append(min(self.cost(program, job.command) for _ in range(self.rounds)))
                (small, _), (seconds, megabytes) = costs
                cells.append(f"{seconds:.2f} s, {megabytes:.0f} MB | {seconds / small:.1f}")
            print(f"| {10 * job.size:,} {job.name} | {' | '.join(cells)} |", flush=True)

    def bounds(self) -> None:
        for (vx, pad), bound in zip(LEVEL_STARTS, fuel_bound.over_level_ground(LEVEL_STARTS), strict=True):
            print(f"vx {vx}, pad at {pad}: {bound:.2f} kg", flush=True)
        mean, error = fuel_bound.on_scatter(20 * self.rounds)
        print(f"scatter: {mean:.0f} kg on average, give or take {error:.0f}")

    def learning(self) -> None:
        def row(name: str, results: list[Any], steps: float) -> None:
            landed = [100 * result["landed"] / result["episodes"] for result in results]
            cells = [f"{median(landed):.2f}%", f"{min(landed):.2f}%"]
            for key in ["mean_fuel_used", "mean_time", "mean_distance"]:
                means = [result[key] for result in results if result[key] is not None]
                cells.append(f"{median(means):.4g}" if means else "-")
            print(f"| {name} | {' | '.join(cells)} | {steps / 1e6:.0f} M |", flush=True)

        def unseen(pilot: str) -> Any:
            return self.call("eval", "scatter", "--pilot", pilot, "--episodes", UNSEEN)

        for flags in LEARNERS:
            results, steps = [], []
            for seed in range(self.rounds):
                run, trained = self.train("scatter", flags, seed)
                results.append(unseen(run))
                steps.append(trained["steps"])
            row(f"`{flags}`" if flags else "defaults", results, median(steps))
        for pilot in ["autopilot", "specialist", "champion"]:
            row(f"`{pilot}`", [unseen(pilot)], 0)

    def wild_flights(self, name: str, pilot: str, family: str = "wilds") -> list[dict[str, str]]:
        """Prints a row of successes in all and on each kind of ground."""
        table = self.scratch / "flights.csv"
        self.call("eval", family, "--pilot", pilot, "--episodes", UNSEEN, "--csv", str(table))
        with table.open() as text:
            flights = list(csv.DictReader(text))
        groups = [flights, *([row for row in flights if row["ground"] == kind] for kind in LANDFORMS)]
        shares = [100 * sum(row["succeeded"] == "1" for row in rows) / len(rows) for rows in groups if rows]
        print(f"| {name} | {' | '.join(f'{share:.1f}%' for share in shares)} |", flush=True)
        return flights

    def wilds(self) -> None:
        pilots = ["champion", "autopilot", "specialist"]
        evolved, written, _ = (self.wild_flights(f"`{pilot}`", pilot) for pilot in pilots)
        both = [
            pair
            for pair in zip(evolved, written, strict=True)
            if {row["outcome"] for row in pair} == {"landed"}
        ]
        ratios = [float(own["fuel_used"]) / float(other["fuel_used"]) for own, other in both]
        cheaper = 100 * sum(ratio < 1 for ratio in ratios) / len(ratios)
        print(f"the champion's fuel is {median(ratios):.2f} of the autopilot's, and less in {cheaper:.0f}%")
        budget = "--steps 2000000000"
        for senses, seed in [*(("route", seed) for seed in range(self.rounds)), ("rays", 0), ("basic", 0)]:
            _, level = self.train("scatter", budget, seed)
            run, wild = self.train("wilds", f"{budget} --senses {senses}", seed)
            ratio = (wild["steps"] / wild["seconds"]) / (level["steps"] / level["seconds"])
            self.wild_flights(f"`{senses}`, seed {seed}, at {ratio:.2f} of the speed of `scatter`", run)

    def missions(self) -> None:
        for family in ["freight", "supply", "errands"]:
            for pilot in ["champion", "autopilot"]:
                self.wild_flights(f"`{pilot}` on `{family}`", pilot, family)
        _, wild = self.train("wilds", "--steps 1000000000", 0)
        for seed in range(self.rounds):
            run, hauled = self.train("freight", "--steps 4000000000", seed)
            ratio = (hauled["steps"] / hauled["seconds"]) / (wild["steps"] / wild["seconds"])
            self.wild_flights(f"seed {seed}, at {ratio:.2f} of the speed of `wilds`", run, "freight")

    def sight(self) -> None:
        faulty = self.scratch / "faulty.toml"
        faulty.write_text(FAULTY_WILDS)
        for name, family in [("`wilds`", "wilds"), ("with faults", str(faulty)), ("`unknown`", "unknown")]:
            for pilot in ["explorer", "champion", "autopilot"]:
                self.wild_flights(f"`{pilot}`, {name}", pilot, family)
        for seed in range(self.rounds):
            _, level = self.train("scatter", "--steps 1000000000", seed)
            run, wild = self.train("wilds", "--senses sight --steps 4000000000", seed)
            ratio = (wild["steps"] / wild["seconds"]) / (level["steps"] / level["seconds"])
            self.wild_flights(f"seed {seed}, at {ratio:.2f} of the speed of `scatter`", run)

    def share_done(self, scenario: str, pilot: str, flights: int) -> float:
        return float(
            self.call("eval", scenario, "--pilot", pilot, "--episodes", str(flights))["succeeded"] / flights
        )

    def endless(self) -> None:
        newest: list[list[str]] = []
        for seed in range(self.rounds):
            run, _ = self.train("endless", "--steps 2000000000", seed)
            early = str(shutil.copy(Path(run, "best.json"), self.scratch))
            self.call("train", "--out", run, "--resume", "--no-pictures", "--steps", "16000000000")
            export = self.scratch / f"export-{seed}"
            subprocess.run([self.program, "export", run, "--out", export], capture_output=True, check=True)
            with open(export / "worlds.csv", encoding="utf-8") as table:
                newest.append(
                    [str(export / "worlds" / f"{row['id']}.toml") for row in csv.DictReader(table)][-40:]
                )
            for name, pilot in [("2 billion steps", early), ("16 billion", run), ("`champion`", "champion")]:
                shares = [mean(self.share_done(world, pilot, 10) for world in worlds) for worlds in newest]
                others = f", {mean(shares[:-1]):.1%} of earlier seeds'" if seed else ""
                wilds = self.share_done("wilds", pilot, 300)
                print(
                    f"seed {seed}, {name}: {shares[-1]:.1%} of its newest worlds{others}, {wilds:.1%} of `wilds`",
                    flush=True,
                )

    def plans(self) -> None:
        scenario = self.scratch / "level.toml"
        for (vx, pad), bound in zip(LEVEL_STARTS, fuel_bound.over_level_ground(LEVEL_STARTS), strict=True):
            scenario.write_text(level_scenario(vx, pad))
            cells = []
            for seed in range(self.rounds):
                run, trained = self.train(str(scenario), "--genome plan --objective fuel", seed)
                flight = self.call("fly", str(scenario), "--pilot", run, "--seed", str(seed))
                excess = 100 * (flight["fuel_used"] / bound - 1)
                cells.append(f"{flight['outcome']} {excess:+.1f}% in {trained['seconds']:.1f} s")
            print(f"vx {vx}, pad at {pad}, bound {bound:.1f} kg: {', '.join(cells)}", flush=True)

    def worlds(self) -> None:
        record = self.scratch / "orbit.flight"
        for seed in range(self.rounds):
            words = ["--pilot", "autopilot", "--seed", str(seed), "--record", str(record)]
            flight, stored = self.call("fly", "orbit", *words), json.loads(record.read_text())
            lowered = [event["tick"] for event in stored["events"] if event["what"] == "stage_done"][1]
            craft, column = stored["scenario"]["craft"], stored["craft"]["columns"].index("fuel_used")
            before = next(row[column] for row in stored["craft"]["rows"] if row[0] >= lowered)
            full = craft["dry_mass"] + craft["fuel"]
            descent = craft["isp"] * 9.80665 * math.log((full - before) / (full - flight["fuel_used"]))
            print(f"orbit: {flight['outcome']}, {flight['fuel_used']:.0f} kg, descent {descent:.0f} m/s")
        for seed in range(self.rounds):
            run, trained = self.train("descent", "", seed)
            landed = self.call("eval", "descent", "--pilot", run)["landed"]
            print(f"descent: {landed} of 1000 landed, after {trained['seconds']:.0f} s", flush=True)
        for seed in range(2 * self.rounds):
            run, trained = self.train("titan", "", seed)
            flight = self.call("fly", "titan", "--pilot", run, "--seed", str(seed))
            print(f"titan: {flight['outcome']}, after {trained['seconds']:.0f} s", flush=True)

    def render(self) -> None:
        """A row's last cell is how many times as fast it is as the first row, in the same round."""
        labs = [f"--ghosts {count}" for count in [10_000, 1_000, 100_000]]
        own = [*labs, "--quality low", "--scene play", "--scene play --quality low"]
        cases = [(program, flags) for flags in own for program in self.programs]
        rounds = [
            [self.call("bench", "render", *flags.split(), program=program) for program, flags in cases]
            for _ in range(self.rounds)
        ]
        print(rounds[0][0]["adapter"])
        for index, (program, flags) in enumerate(cases):
            frame, counting = (
                median(row[index][key] for row in rounds) for key in ["frame_ms", "accumulate_ms"]
            )
            ratio = median(row[0]["frame_ms"] / row[index]["frame_ms"] for row in rounds)
            name = f"`{flags}`" if program == self.program else f"the other program, `{flags}`"
            print(f"| {name} | {frame:.1f} ms | {counting:.0f} ms | {ratio:.2f} |")

    def python(self) -> None:
        import python_speed

        vector = python_speed.vector_environment
        # Each has the name of the one that it is compared with.
        cases: dict[str, tuple[Callable[[], float], str]] = {
            "LunarLander-v3": (python_speed.lunar_lander, "LunarLander-v3"),
            "one environment": (python_speed.single_environment, "LunarLander-v3"),
            "4,096": (lambda: vector("Lander-v0"), "LunarLander-v3"),
            "4,096 on new grounds": (lambda: vector("Lander-v0", scenario="wilds"), "LunarLander-v3"),
            "4,096 of Wilds-v0": (lambda: vector("Wilds-v0"), "LunarLander-v3"),
            "the same on two threads": (lambda: vector("Wilds-v0", threads=2), "4,096 of Wilds-v0"),
            "`bench sim`": (
                lambda: self.call("bench", "sim", "--threads", "1")["steps_per_second"],
                "`bench sim`",
            ),
            "`evaluate`": (python_speed.evaluate, "`bench sim`"),
        }
        rounds = [{name: measure() for name, (measure, _) in cases.items()} for _ in range(self.rounds)]
        for name, (_, baseline) in cases.items():
            rate = median(row[name] for row in rounds)
            ratio = median(row[name] / row[baseline] for row in rounds)
            print(f"| {name} | {rate:,.0f} | {ratio:.2f} |")

    def archives(self) -> None:
        scenario = self.scratch / "level.toml"
        scenario.write_text(level_scenario(10, 250))
        for optimizer in ["map-elites", "nsga2"]:
            for seed in range(self.rounds):
                run, trained = self.train(str(scenario), f"--optimizer {optimizer}", seed)
                fuel = self.call("fly", str(scenario), "--pilot", f"{run}#0")["fuel_used"]
                first = f", the thriftiest with {fuel:.1f} kg" if optimizer == "nsga2" else ""
                print(
                    f"{optimizer}: {trained['kept_landed']} land{first}, in {trained['seconds']:.1f} s",
                    flush=True,
                )

    def films(self) -> None:
        run, _ = self.train("scatter", "--generations 30", 0)
        for extension in ["mp4", "gif"]:
            for length in [3, 30]:
                command = f"clip {run} --size 640x360 --seconds {length} --out {{OUT}}.{extension}"
                print(f"{length} s as {extension}: {self.cost(self.program, command)[1]:.0f} MB", flush=True)

    def crowds(self) -> None:
        """The champion flies many starts over one ground. The last cell is the cost of 1,000 over 100's."""
        scenario = self.scratch / "crowd.toml"
        scenario.write_text('extends = "scatter"\nterrain.seed = 1\n')
        folders = {count: self.scratch / f"crowd-{count}" for count in [100, 1_000]}
        for count, folder in folders.items():
            folder.mkdir()
            for episode in range(count):
                words = ["--episode", str(episode), "--record", str(folder / f"{episode}.flight")]
                self.call("fly", str(scenario), "--pilot", "champion", *words)
        for verb, flags in [
            ("compare", ""),
            ("shot", "--out {OUT}.png"),
            ("clip", "--size 640x360 --seconds 5 --out {OUT}.gif"),
        ]:
            (few, _), (seconds, megabytes) = (
                min(self.cost(self.program, f"{verb} {folder} {flags}") for _ in range(self.rounds))
                for folder in folders.values()
            )
            print(f"| `{verb}` | {few:.2f} s | {seconds:.2f} s, {megabytes:.0f} MB | {seconds / few:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    costs = ["speed", "training", "growth", "render", "films", "crowds", "python"]
    results = ["learning", "wilds", "missions", "sight", "endless", "bounds", "plans", "archives", "worlds"]
    parser.add_argument("what", choices=[*costs, *results])
    parser.add_argument("--against", metavar="PROGRAM", help="another build, to run in turn with this one")
    parser.add_argument("--rounds", type=int, default=5, help="repeats, or seeds")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments.program, Path(scratch), arguments.rounds, arguments.against)
        getattr(bench, arguments.what)()


if __name__ == "__main__":
    main()
