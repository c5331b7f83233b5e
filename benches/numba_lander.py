"""The peer of the speed benchmark: what someone would write in Numba instead.

A point over a height table, with an 8-12-2 tanh network deciding at every tick: genomes along
the SIMD axis, float32, fast-math, one core. It counts every lane-step, finished flights included.
It prints the share of those that are live, and then steps per CPU-second.
"""

import os
import time

import numpy as np
from numba import njit
from numpy import float32 as f
from numpy.typing import NDArray

Floats = NDArray[np.float32]

POP, EPISODES, B, STEPS = 1024, 10, 32, 500
X, Y, VX, VY, A, W, FUEL, ALT, T = (k * B for k in range(9))


@njit(fastmath=True, error_model="numpy", inline="always")
def tanh(x: np.float32) -> np.float32:
    """Pade (7, 6), clamped: absolute error about 1e-4."""
    x = min(max(x, f(-4.97)), f(4.97))
    q = x * x
    return (
        x
        * (f(135135) + q * (f(17325) + q * (f(378) + q)))
        / (f(135135) + q * (f(62370) + q * (f(3150) + q * f(28))))
    )


@njit(fastmath=True, error_model="numpy")
def fly(blocks: Floats, starts: Floats, tables: Floats, steps: int) -> Floats:
    result = np.empty((2, POP, EPISODES), np.float32)
    s, obs = np.empty(9 * B, np.float32), np.empty(8 * B, np.float32)
    hidden, out, g = np.empty(12 * B, np.float32), np.empty(2 * B, np.float32), np.empty(134 * B, np.float32)
    for b in range(POP // B):
        g[:] = blocks[b]
        out[:] = g[132 * B :]
        for e in range(EPISODES):
            table = tables[e]
            for k in range(9):
                s[k * B : (k + 1) * B] = starts[e, k]
            for _ in range(steps):
                for n in range(B):
                    obs[n], obs[B + n] = s[X + n] * f(0.02), s[Y + n] * f(0.02)
                    obs[2 * B + n], obs[3 * B + n] = s[VX + n] * f(0.1), s[VY + n] * f(0.1)
                    obs[4 * B + n], obs[5 * B + n] = s[A + n], s[W + n]
                    obs[6 * B + n], obs[7 * B + n] = s[FUEL + n], s[ALT + n] * f(0.02)
                for j in range(12):
                    for n in range(B):
                        z = g[(96 + j) * B + n]
                        for i in range(8):
                            z += g[(8 * j + i) * B + n] * obs[i * B + n]
                        hidden[j * B + n] = tanh(z)
                for k in range(2):
                    for n in range(B):
                        z = g[(132 + k) * B + n]
                        for j in range(12):
                            z += g[(108 + 12 * k + j) * B + n] * hidden[j * B + n]
                        out[k * B + n] = tanh(z)
                for n in range(B):
                    a = s[A + n]
                    q = a * a
                    dt = (
                        f(0.02)
                        if (s[ALT + n] > 0) & (abs(s[X + n]) < f(128)) & (abs(a) < f(np.pi / 2))
                        else f(0)
                    )
                    throttle = (f(0.5) + f(0.5) * out[n]) * f(s[FUEL + n] > 0)
                    sin = a * (f(1) + q * (f(-1 / 6) + q * (f(1 / 120) - q * f(1 / 5040))))
                    cos = f(1) + q * (f(-0.5) + q * (f(1 / 24) + q * (f(-1 / 720) + q * f(1 / 40320))))
                    s[VX + n] -= sin * throttle * f(4) * dt
                    s[VY + n] += (cos * throttle * f(4) - f(1.62)) * dt
                    s[W + n] += out[B + n] * f(2) * dt
                    s[X + n] += s[VX + n] * dt
                    s[Y + n] += s[VY + n] * dt
                    s[A + n] += s[W + n] * dt
                    s[FUEL + n] -= throttle * f(0.04) * dt
                    s[T + n] += dt
                for n in range(B):
                    u = min(max(s[X + n] + f(128), f(0)), f(255.999))
                    cell = np.uint32(u)
                    lo = table[cell]
                    s[ALT + n] = s[Y + n] - lo - (table[cell + np.uint32(1)] - lo) * (u - f(cell))
            for n in range(B):
                result[0, b * B + n, e] = (
                    s[FUEL + n]
                    - 0.1 * abs(s[X + n])
                    - np.hypot(s[VX + n], s[VY + n])
                    - 3 * abs(s[A + n])
                    - 0.2 * abs(s[ALT + n])
                )
                result[1, b * B + n, e] = s[T + n] / 0.02
    return result


def main() -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    rng = np.random.default_rng(0)
    genomes = rng.normal(0, 0.5, (POP, 134)).astype(np.float32)
    tables = np.cumsum(rng.normal(0, 0.3, (EPISODES, 257)), axis=1).astype(np.float32)
    low, high = [-30, 30, -3, -3, -0.2, 0, 1, 30, 0], [30, 40, 3, 0, 0.2, 0, 1, 30, 0]
    starts = rng.uniform(low, high, (EPISODES, 9)).astype(np.float32)
    blocks = genomes.reshape(-1, B, 134).transpose(0, 2, 1).reshape(-1, 134 * B)
    print(f"live_fraction {fly(blocks, starts, tables, STEPS)[1].mean() / STEPS:.3f}")
    steps, began = 0, time.process_time()
    while time.process_time() - began < 2.0:
        fly(blocks, starts, tables, STEPS)
        steps += POP * EPISODES * STEPS
    print(f"steps_per_second {steps / (time.process_time() - began):.0f}")


if __name__ == "__main__":
    main()
