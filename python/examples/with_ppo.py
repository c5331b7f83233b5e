"""Trains a policy with Stable-Baselines3's PPO. Needs `pip install stable-baselines3`."""

import gymnasium
import perilune
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

STEPS = 1_000_000
DECIDE_EVERY = 10


def make_env() -> gymnasium.Env[object, object]:
    return gymnasium.make("perilune/Lander-v0", scenario="scatter", decide_every=DECIDE_EVERY)


torch.set_num_threads(1)
envs = make_vec_env(make_env, n_envs=32, seed=1_000_000)
model = PPO("MlpPolicy", envs, n_steps=512, batch_size=1024, gamma=0.995, learning_rate=1e-3, seed=1_000_000)
model.learn(STEPS)

env, flights = perilune.LanderEnv("scatter", decide_every=DECIDE_EVERY), []
for seed in range(300):
    observation, is_over = env.reset(seed=seed)[0], False
    while not is_over:
        observation, _reward, terminated, truncated, _info = env.step(
            model.predict(observation, deterministic=True)[0]
        )
        is_over = terminated or truncated
    flights.append(env.flight())

flights[0].save("ppo.flight")
perilune.ghosts(flights).save("ppo.png")
landed = sum(flight.outcome == "landed" for flight in flights)
print(
    f"landed {landed} of {len(flights)} unseen flights, after at most {model.num_timesteps * DECIDE_EVERY:,} ticks"
)
