"""Trains a squad by PPO against `bt` on `arena`, then exports, rates and replays it.

Usage: python ppo.py [UPDATES]    (docs/guides/python.md has the result)
"""

import sys
import time

import numpy as np
import skirmish
import torch
from torch import nn

UPDATES = int(sys.argv[1]) if len(sys.argv) > 1 else 2000
GAMES, STEPS, MINIBATCHES = 128, 32, 8
RATE, GAMMA, LAMBDA, CLIP, ENTROPY = 3e-3, 0.99, 0.8, 0.2, 0.005


def network(inputs: int, outputs: int) -> nn.Sequential:
    layers = [nn.Linear(inputs, 64), nn.ReLU(), nn.Linear(64, 64), nn.ReLU()]
    layers.append(nn.Linear(64, outputs))
    with torch.no_grad():
        layers[-1].weight *= 0.01
    return nn.Sequential(*layers)


torch.manual_seed(1)
torch.set_num_threads(1)
env = skirmish.VectorEnv("arena", "bt", num_envs=GAMES, ticks_per_step=10, record=True)
# All agents share one policy. The critic sees the true state, and values the squad's reward.
policy = network(len(env.observation_names), len(env.action_names))
critic = network(env.state_size, 1)
optimizer = torch.optim.Adam([*policy.parameters(), *critic.parameters()], RATE, fused=True)


def log_chances(observations: torch.Tensor, masks: torch.Tensor) -> torch.Tensor:
    return torch.where(masks, policy(observations), -30.0).log_softmax(-1)


@torch.no_grad()
def collect(observations: np.ndarray, info: dict, scores: list[float]) -> tuple:
    """Plays STEPS steps. Gives their records by step and game, and where the games now stand."""
    records = []
    for _ in range(STEPS):
        seen = [observations, info["action_mask"], info["alive"], info["state"]]
        inputs, masks, alive, states = map(torch.from_numpy, seen)
        logs = log_chances(inputs, masks)
        totals = logs.exp().cumsum(-1)
        actions = (totals < torch.rand_like(totals[..., :1]) * totals[..., -1:]).sum(-1, True)
        observations, rewards, terminated, truncated, info = env.step(actions[..., 0].numpy())
        # The time limit decides this game and is part of the observation, so it is a true end.
        ended = terminated | truncated
        if ended.any():
            scores.extend(info["final_info"]["score"][ended])
        outcome = map(torch.from_numpy, (rewards[:, 0], ~ended))
        records.append((inputs, masks, alive, states, actions, logs.gather(-1, actions), *outcome))
    *kept, rewards, goes_on = map(torch.stack, zip(*records, strict=True))
    values = critic(torch.cat([kept[3], torch.from_numpy(info["state"])[None]]))[..., 0]
    advantages = rewards + GAMMA * goes_on * values[1:] - values[:-1]
    for step in reversed(range(STEPS - 1)):
        advantages[step] += GAMMA * LAMBDA * goes_on[step] * advantages[step + 1]
    kept += [advantages + values[:-1], (advantages - advantages.mean()) / advantages.std()]
    return [record.flatten(0, 1) for record in kept], observations, info


def learn(records: list[torch.Tensor]) -> None:
    inputs, masks, alive, states, actions, old_logs, returns, advantages = records
    for rows in torch.randperm(len(inputs)).chunk(MINIBATCHES):
        row, agent = alive[rows].nonzero(as_tuple=True)
        living = rows[row] * alive.shape[1] + agent
        x, mask, action, old = (
            record.flatten(0, 1).index_select(0, living)
            for record in (inputs, masks, actions, old_logs)
        )
        logs = log_chances(x, mask)
        ratio, advantage = (logs.gather(-1, action) - old).exp(), advantages[rows[row], None]
        gain = torch.min(ratio * advantage, ratio.clamp(1 - CLIP, 1 + CLIP) * advantage).mean()
        entropy = -(logs.exp() * logs).sum(-1).mean()
        error = (critic(states[rows])[:, 0] - returns[rows]).square().mean()
        optimizer.zero_grad()
        (error - gain - ENTROPY * entropy).backward()
        optimizer.step()


observations, info = env.reset(seed=1)
scores: list[float] = []
for update in range(1, UPDATES + 1):
    optimizer.param_groups[0]["lr"] = RATE * (1 - (update - 1) / UPDATES)
    records, observations, info = collect(observations, info, scores)
    learn(records)
    if update % 50 == 0:
        recent = np.mean(scores[-2000:])
        print(f"{time.process_time():4.0f} s {len(scores):7} games  score {recent:.1%}", flush=True)

brain = skirmish.export(policy, env, "ppo.json")
result = skirmish.command("run", "arena", "--red", brain, "--blue", "bt", "--seed", 2)
print(f"exported: {result['score']:.1%} against bt, in {result['games']} new games")
env.save_replay("ppo.html")
rating = skirmish.command("rate", brain, "arena")
print(f"rated: {rating['elo']:.0f} Elo, {rating['level']}")
