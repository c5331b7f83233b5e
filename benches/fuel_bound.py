"""The least fuel on which any control could land the classic craft.

Give the craft more than it has: it turns at once, meets no hills, and at each time t is as light as a full
burn from the start would have made it. Its engine's acceleration u(t) is then any vector no longer than
a(t) = thrust / (mass - t * thrust / exhaust), and the fuel follows from the delta-v, the integral of |u|.

Over a flight of T seconds, u has to make up the difference between a free fall and a landing:

    integral of u           = dv = final velocity - that of the fall
    integral of u * (T - t) = dr = final place - that of the fall

Take any two vectors m and n, and let p(t) = m + n * (T - t), Lawden's primer vector. The integral of p.u is
m.dv + n.dr, and at every instant |u| >= p.u - a * max(0, |p| - 1). So

    delta-v >= m.dv + n.dr - integral of a * max(0, |p| - 1)

for the dv and dr of whichever safe landing makes that least. Every m and n give a true bound, so a poor
search can only weaken it. The right side is concave in them, and the ellipsoid method finds its top. The
least of those over T is the answer.
"""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

GRAVITY = np.array([0.0, -1.625])
MASS, THRUST, EXHAUST = 15_000.0, 45_000.0, 311 * 9.80665
LEG, HALF_PAD, SAFE_SPEED = 1.5, 10.0, 2.0
# Where the integral is sampled, as shares of the flight.
SHARES = (np.arange(200) + 0.5) / 200
CUTS = 400


def unit(vectors: Floats) -> Floats:
    """Of vectors along the second axis. One of no length stays so."""
    units: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-300)
    return units


def least_delta_v(offsets: Floats, velocities: Floats, durations: Floats) -> Floats:
    """For flights of fixed length, a row each. An offset is from the middle of the pad to the feet."""
    seconds = durations[:, None]
    lacking_velocity = -velocities - GRAVITY * seconds
    # Over T, and n times T, so that all four unknowns are of a size.
    lacking_place = -offsets / seconds - velocities - GRAVITY * seconds / 2
    impulses = THRUST / (MASS - seconds * SHARES * THRUST / EXHAUST) * seconds / len(SHARES)

    # An ellipsoid is the unit ball, stretched by a matrix and moved to its centre.
    centres, stretches = np.zeros((len(durations), 4)), np.tile(20 * np.eye(4), (len(durations), 1, 1))
    best = np.zeros(len(durations))
    for _ in range(CUTS):
        m, n = centres[:, :2], centres[:, 2:]
        primer = m[:, :, None] + n[:, :, None] * (1 - SHARES)
        length = np.linalg.norm(primer, axis=1)
        burning = impulses * (length > 1)
        dv = lacking_velocity - SAFE_SPEED * unit(m)
        dr = lacking_place - HALF_PAD / seconds * np.sign(n) * [1, 0]
        best = np.maximum(best, (m * dv + n * dr).sum(axis=1) - (burning * (length - 1)).sum(axis=1))

        pushes = primer * (burning / np.maximum(length, 1))[:, None]
        slopes = np.hstack([dv - pushes.sum(axis=2), dr - pushes @ (1 - SHARES)])
        # The top lies uphill of the centre. Keep the least ellipsoid round that half.
        uphill = unit(np.einsum("fij,fi->fj", stretches, slopes))
        steps = np.einsum("fij,fj->fi", stretches, uphill)
        centres = centres + steps / 5
        stretches = (
            (stretches - (1 - np.sqrt(3 / 5)) * steps[:, :, None] * uphill[:, None, :]) * 4 / np.sqrt(15)
        )
    return best


def least_fuel(offsets: Floats, velocities: Floats) -> Floats:
    """In kg, for flights of any length up to the time limit of 120 s."""
    durations = np.full(len(offsets), 62.0)
    for spacing in 20 / 3.0 ** np.arange(9):
        tried = np.maximum(durations + spacing * np.arange(-3, 4)[:, None], 1)
        delta_vs = least_delta_v(np.tile(offsets, (7, 1)), np.tile(velocities, (7, 1)), tried.ravel())
        delta_vs = delta_vs.reshape(tried.shape)
        durations = np.choose(delta_vs.argmin(axis=0), tried)
    fuel: Floats = MASS * (1 - np.exp(-delta_vs.min(axis=0) / EXHAUST))
    return fuel


def over_level_ground(starts: list[tuple[int, int]]) -> list[float]:
    """From (0, 500) m, for each drift and place of the pad."""
    offsets = np.array([[-pad, 500 - LEG] for _, pad in starts])
    return [float(fuel) for fuel in least_fuel(offsets, np.array([[drift, 0.0] for drift, _ in starts]))]


def on_scatter(count: int) -> tuple[float, float]:
    """The mean and its standard error, with the cheapest of the three pads, each as high as ground can be."""
    starts = np.random.default_rng(0).uniform([-300, 350, -15, -5], [300, 500, 15, 0], (count, 4))
    fuel = np.min([least_fuel(starts[:, :2] - [x, 30 + LEG], starts[:, 2:]) for x in (-250, 0, 250)], axis=0)
    return float(fuel.mean()), float(fuel.std() / np.sqrt(count))
