"""Trains a policy with Stable-Baselines3's PPO. Needs `pip install stable-baselines3`."""

import gymnasium
import perilune
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

ACTIONS = 600_000
DECIDE_EVERY = 10
# Training must not see the test flights below, whose seeds are 0 to 299.
SEED = 1_000_000


def make_env() -> gymnasium.Env[object, object]:
    return gymnasium.make("perilune/Lander-v0", scenario="scatter", decide_every=DECIDE_EVERY)


torch.set_num_threads(1)
envs = make_vec_env(make_env, n_envs=64, seed=SEED)
# A flight lasts for hundreds of actions. With a lower gamma, the policy learns to hover.
model = PPO(
    "MlpPolicy",
    envs,
    learning_rate=1e-3,
    n_steps=256,
    batch_size=1024,
    gamma=0.999,
    gae_lambda=0.98,
    seed=SEED,
)
model.learn(ACTIONS)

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
