"""Exporting: a policy that plays in Python plays the same games as a `neural` brain."""

from pathlib import Path

import numpy as np
import skirmish
from support import first_episodes, query, raises


def random_weights(env: skirmish.VectorEnv) -> dict[str, np.ndarray]:
    rng = np.random.default_rng(1)
    outputs = len(env.action_names)
    weights = {
        "0.weight": rng.normal(size=(16, len(env.observation_names))),
        "0.bias": rng.normal(size=16),
        "1.weight": rng.normal(size=(outputs, 16)) / 8,
        "1.bias": np.array([6.0 * ("attack" in name) for name in env.action_names]),
    }
    weights["1.bias"][env.action_names.index("occupy")] = 4
    return {name: values.astype(np.float32) for name, values in weights.items()}


def test_an_exported_policy_plays_the_same_games_in_compare():
    custom = {
        "ticks_per_step": 3,
        "observations": [{"part": "self"}, {"each": "enemies", "value": "target.health / 100"}],
        "actions": ["occupy", {"each": "enemies", "do": "attack(target)"}, {"use": "fsm"}],
    }
    for scenario, options in ("arena", {}), ("flags", {}), ("micro-2s3z", custom):
        episodes = set()
        for side in "red", "blue":
            env = skirmish.VectorEnv(scenario, "bt", num_envs=4, side=side, **options)
            weights = random_weights(env)

            def best(observations, info, weights=weights):
                hidden = np.maximum(observations @ weights["0.weight"].T + weights["0.bias"], 0)
                outputs = hidden @ weights["1.weight"].T + weights["1.bias"]
                return np.where(info["action_mask"], outputs, -np.inf).argmax(-1)

            episodes |= {f"{end.hash:016x}" for end in first_episodes(env, best, seed=7)}
        brain = skirmish.export(weights, env, "policy.json", activation="relu")
        db = f"{scenario}.db"
        lineups = ["--ai", brain, "--ai", "bt"]
        skirmish.command("compare", scenario, *lineups, "--games", 4, "--seed", 7, "--db", db)
        stored = {row[0] for row in query("SELECT hash FROM games WHERE red != blue", db)}
        assert len(stored) >= 4 and stored <= episodes, scenario


def test_a_refused_export_writes_nothing():
    env = skirmish.VectorEnv("arena")
    weights = random_weights(env)
    with raises(ValueError, "activation"):
        skirmish.export(weights, env, "policy.json")
    with raises(ValueError, "140"):
        narrow = weights | {"0.weight": np.zeros((16, 3))}
        skirmish.export(narrow, env, "policy.json", activation="relu")
    assert not list(Path().iterdir())


def test_an_export_replaces_only_an_earlier_export():
    env = skirmish.VectorEnv("duel")
    weights = random_weights(env)
    for mine in Path("policy.json"), Path("policy.safetensors"):
        mine.write_text("mine")
        with raises(FileExistsError, mine.name):
            skirmish.export(weights, env, "policy.json", activation="relu")
        assert mine.read_text() == "mine" and list(Path().iterdir()) == [mine]
        mine.unlink()
    Path("policy.json").write_text("mine")
    skirmish.export(weights, env, "policy.json", activation="relu", overwrite=True)
    assert "tanh" in skirmish.export(weights, env, "policy.json", activation="tanh").read_text()


def test_an_export_that_was_edited_or_given_other_weights_is_kept():
    env = skirmish.VectorEnv("duel")
    weights = random_weights(env)
    for file in Path("policy.json"), Path("policy.safetensors"):
        skirmish.export(weights, env, "policy.json", activation="relu", overwrite=True)
        edited = file.read_bytes().replace(b'"best"', b'"draw"').replace(b"1.", b"2.")
        file.write_bytes(edited)
        with raises(FileExistsError, file.name):
            skirmish.export(weights, env, "policy.json", activation="relu")
        assert file.read_bytes() == edited
    file.unlink()
    skirmish.export(weights, env, "policy.json", activation="relu")


def test_exports_and_replays_keep_the_files_and_settings_that_actions_use():
    own = Path("own.json")
    own.write_text('{"do": "attack(nearest(enemy and marked))"}')
    settings = {"types.soldier.tags": ["marked"]}
    actions = ["idle", {"use": "own.json"}]
    env = skirmish.VectorEnv("duel", actions=actions, settings=settings, record=True)
    own.unlink()
    [episode] = first_episodes(env, lambda observations, info: [[1]])
    Path("episode.html").write_text("mine")
    with raises(ValueError, "overwrite"):
        env.save_replay("episode.html")
    env.save_replay("episode.html", overwrite=True)
    assert "<script" in Path("episode.html").read_text()
    weights = {"0.weight": np.zeros((2, 140)), "0.bias": np.array([0, 1])}
    brain = skirmish.export(weights, env, "new/policy.json")
    run = ["run", "duel", "--red", brain, "--blue", "bt", "--games", 1, "--db", "games.db"]
    skirmish.command(*run, "--set", 'types.soldier.tags=["marked"]')
    assert query("SELECT hash FROM games") == [(f"{episode.hash:016x}",)]
