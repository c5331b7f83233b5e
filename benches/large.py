"""Scenarios that can be made at any size, to see how a cost grows with its job."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass


def tables(rows: Iterable[str]) -> str:
    return "[" + ", ".join(f"{{ {row} }}" for row in rows) + "]"


def saw_teeth(points: int) -> str:
    """Fixed ground with one overhang, which makes fitness measure the way round the rock."""
    teeth = [[-490 + 990 * index / points, 8.0 * (index % 2)] for index in range(points + 1)]
    line = [[-500.0, 40.0], [-470.0, 40.0], [-495.0, 20.0], *teeth]
    return f"extends = 'scatter'\n[terrain]\npoints = {line}\npads = [{{ x = 0 }}]\n"


def battlefield(units: int, spacing: int, forces: str) -> str:
    """The craft hangs for a minute over the middle of a line of foes, and nothing can bring it down."""
    end = units * spacing // 2 + 500
    return (
        f"extends = 'titan'\n{forces}\nworld = {{ gravity = 0, time_limit = 60 }}\ncombat.hull = 1e6\n"
        f"start = {{ x = 0, y = 200, vx = 0 }}\n"
        f"terrain = {{ points = [[{-end}, 0], [{end}, 0]], pads = [{{ x = 0 }}] }}\n"
    )


def turrets(count: int) -> str:
    """More of them on the same ground, so that each has more neighbours, and they all fire."""
    line = tables(f"weapon = 'cannon', x = {600 * index / count - 300}" for index in range(count))
    return battlefield(1, 0, f"turret = {line}")


def airships(count: int) -> str:
    """Their radar reaches along the whole line, so they all sail."""
    gun = "turrets = [{ weapon = 'cannon', arc = 180 }]"
    places = ((70 * (index - count // 2), 300 + 100 * (index % 5)) for index in range(count))
    line = tables(f"x = {x}, y = {y}, radar = 1e5, {gun}" for x, y in places)
    return battlefield(count, 70, f"turret = []\nairship = {line}")


def fleets(count: int) -> str:
    """Two lines of airships that fight each other."""
    gun = "turrets = [{ weapon = 'cannon', arc = 180 }]"
    places = ((70 * (index - count // 2), ["own", "hostile"][index % 2]) for index in range(count))
    line = tables(
        f"x = {x}, y = {400 + 150 * (side == 'own')}, side = '{side}', radar = 1e5, {gun}"
        for x, side in places
    )
    return battlefield(count, 70, f"turret = []\nairship = {line}")


def country(count: int, **features: str) -> str:
    """A stretch of 1 km and 900 segments for each of the features."""
    lists = {
        kind: tables(f"x = {1000 * index}, {sizes}" for index in range(count))
        for kind, sizes in features.items()
    }
    lines = [f"{kind} = {rows}" for kind, rows in ({"pads": "[{ x = 0 }]"} | lists).items()]
    extent = f"span = [-500, {1000 * count - 500}]\nsegments = {900 * count}"
    return "\n".join(["[terrain]", extent, *lines, ""])


def archipelago(count: int) -> str:
    """The autopilot finds its way down through the middle of ten rows of islands."""
    places = ((90 * (index // 10 - count // 20) + 45, 60 + 45 * (index % 10)) for index in range(count))
    islands = [[[x - 12, y], [x, y - 8], [x + 12, y], [x, y + 6]] for x, y in places]
    ground = f"points = [[{-5 * count}, 0], [{5 * count}, 0]]\npads = [{{ x = 0 }}]"
    return f"start = {{ x = 0, y = 560, vx = 0 }}\n[terrain]\n{ground}\nislands = {islands}\n"


def depot(count: int) -> str:
    """The autopilot brings the nearest pod to the pad, past all the others."""
    pods = tables(f"x = {40 + 4 * index}, mass = 1000" for index in range(count))
    ground = "points = [[-500, 0], [500, 0]], pads = [{ x = 0 }]"
    return f"pod = {pods}\nstage = [{{ deliver = 1 }}]\nterrain = {{ {ground} }}\n"


def coast(seconds: int) -> str:
    """Over flat ground, with nothing to end it but the time limit."""
    return f"world = {{ gravity = 0, time_limit = {seconds} }}\nstart.vx = 0.001\n"


@dataclass
class Job:
    name: str
    scenario: Callable[[int], str]
    size: int
    command: str


QUIETLY = "--out {OUT} --force --no-pictures --threads 1"
JOBS = [
    Job(
        "points of saw teeth under an overhang",
        saw_teeth,
        1_000,
        "train {SCENARIO} --population 16 --generations 2 " + QUIETLY,
    ),
    Job("turrets", turrets, 100, "fly {SCENARIO}"),
    Job("airships", airships, 100, "fly {SCENARIO}"),
    Job("airships in two fleets", fleets, 100, "fly {SCENARIO}"),
    Job(
        "caves with pads",
        lambda count: country(count, caves="width = 120, height = 40", pads="width = 20"),
        100,
        "fly {SCENARIO}",
    ),
    Job(
        "mountains",
        lambda count: country(count, mountains="width = 600, height = 200"),
        100,
        "fly {SCENARIO}",
    ),
    Job("craters", lambda count: country(count, craters="width = 300, height = 40"), 100, "fly {SCENARIO}"),
    Job("islands", archipelago, 100, "fly {SCENARIO} --pilot autopilot"),
    Job("pods", depot, 10, "eval {SCENARIO} --pilot autopilot --threads 1"),
    Job("seconds to record", coast, 8_640, "fly {SCENARIO} --record {OUT}.flight"),
    Job(
        "seconds in the time limit of `shot --time 1`",
        coast,
        8_640,
        "shot {SCENARIO} --time 1 --size 320x180 --out {OUT}.png",
    ),
]
