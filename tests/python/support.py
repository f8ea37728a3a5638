"""What the package's tests share."""

import sqlite3
import unittest
from contextlib import closing

import numpy as np
import skirmish

raises = unittest.TestCase().assertRaisesRegex


def legal(masks: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return (rng.random(masks.shape) * masks).argmax(-1)


def play(env: skirmish.VectorEnv, steps: int, seed: int = 1):
    """Yields each step's result, with random legal actions."""
    rng = np.random.default_rng(seed)
    _, info = env.reset(seed=seed)
    for _ in range(steps):
        result = env.step(legal(info["action_mask"], rng))
        info = result[-1]
        yield result


def first_episodes(env: skirmish.VectorEnv, choose, seed: int = 1) -> list:
    """The first episode of each place, with `choose(observations, info)` as the policy."""
    observations, info = env.reset(seed=seed)
    episodes = {}
    while len(episodes) < env.num_envs:
        observations, _, terminated, truncated, info = env.step(choose(observations, info))
        for index in np.flatnonzero(terminated | truncated):
            episodes.setdefault(index, env.episodes[index])
    return [episodes[index] for index in range(env.num_envs)]


def query(sql: str, db: str = "games.db") -> list[tuple]:
    with closing(sqlite3.connect(db)) as connection:
        return connection.execute(sql).fetchall()
