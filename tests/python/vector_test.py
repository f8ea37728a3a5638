"""VectorEnv: Gymnasium's conventions, endings, rewards, opponents and bad arguments."""

import os
import subprocess
from pathlib import Path

import gymnasium
import numpy as np
import skirmish
from skirmish import VectorEnv
from support import first_episodes, legal, play, query, raises


def always(action: int):
    return lambda observations, _: np.full(observations.shape[:2], action)


def test_the_installed_command_and_library_are_one_release():
    printed = subprocess.check_output(["skirmish", "--version"], text=True)
    assert skirmish.__version__ in printed
    path = skirmish.command("list", "scenarios")["scenarios"][0]["path"]
    assert Path(path).resolve().is_relative_to(Path(skirmish.__file__).resolve().parent)


def test_gymnasium_conventions():
    env = VectorEnv("micro-3m", num_envs=3)
    assert isinstance(env, gymnasium.vector.VectorEnv)
    assert env.metadata["autoreset_mode"] is gymnasium.vector.AutoresetMode.SAME_STEP
    batched = gymnasium.vector.utils.batch_space(env.single_observation_space, 3)
    assert batched == env.observation_space
    wrapped = gymnasium.wrappers.vector.DictInfoToList(env)
    first, _ = wrapped.reset(seed=1)
    kept, ends = first.copy(), 0
    env.action_space.seed(1)
    for _ in range(250):
        observations, rewards, terminated, truncated, infos = wrapped.step(
            env.action_space.sample()
        )
        assert observations in env.observation_space and rewards.shape == (3, 3)
        for index, info in enumerate(infos):
            assert ("final_obs" in info) == (terminated[index] or truncated[index])
            if "final_obs" in info:
                ends += 1
                assert info["state"][0] == 1 and info["final_info"]["state"][0] < 1
                assert info["final_obs"].any(-1).tolist() == info["final_info"]["alive"].tolist()
    assert ends >= 6 and (first == kept).all()


def test_every_scenario_has_the_same_default_sizes_and_replays():
    for row in skirmish.command("list", "scenarios")["scenarios"]:
        if "1000" in row["name"] or row["name"] in ("standard", "micro"):
            continue
        env = VectorEnv(row["name"], settings={"time_limit": 6}, num_envs=2, record=True)
        for observations, rewards, _, _, info in play(env, 12):
            assert observations.shape[2] == 140 and info["action_mask"].shape[2] == 33
            assert np.abs(observations).max() <= 100 and np.isfinite(rewards).all(), row["name"]
            assert info["action_mask"].any(-1).all()
        env.save_replay("page.html", 1)  # raises unless the program plays the same game


def test_a_brain_as_the_only_action_plays_the_games_of_run():
    for scenario in "arena", "micro-2s3z", "burglary":
        Path("go.json").write_text('{"do": "occupy"}')
        env = VectorEnv(scenario, "fsm", num_envs=3, threads=2, actions=["occupy"], side="blue")
        episodes = first_episodes(env, always(0), seed=5)
        db = f"{scenario}.db"
        lineups = ["--red", "fsm", "--blue", "go.json"]
        skirmish.command("run", scenario, *lineups, "--games", 3, "--seed", 5, "--db", db)
        scores = {"blue": 1, "draw": 0.5, "red": 0}
        assert [(f"{end.hash:016x}", end.ticks, end.score) for end in episodes] == [
            (digest, ticks, scores[winner])
            for digest, ticks, winner in query(
                "SELECT hash, ticks, winner FROM games ORDER BY number", db
            )
        ]


def test_threads_and_forks_change_nothing():
    def digest(env: VectorEnv) -> int:
        return hash(tuple(step[0].tobytes() + step[1].tobytes() for step in play(env, 100)))

    one, three = (VectorEnv("arena", ["bt", "fsm"], 5, threads) for threads in (1, 3))
    expected = digest(one)
    assert digest(three) == expected
    if (child := os.fork()) == 0:
        os._exit(digest(three) != expected)
    assert os.waitpid(child, 0)[1] == 0


def test_a_reset_without_a_seed_goes_on_to_new_games():
    env = VectorEnv("micro-3m", num_envs=2, settings={"time_limit": 1})
    numbers = []
    for seed in 3, None, None:
        env.reset(seed=seed)
        for _ in range(2):
            env.step(np.zeros((2, 3), int))
        numbers += [(episode.seed, episode.number) for episode in env.episodes]
    assert numbers == [(3, number) for number in (1, 2, 5, 6, 9, 10)]


def test_a_mix_draws_each_opponent_and_allows_other_rosters():
    lone = 'lone:{"default": "bt", "agents": [{"type": "marine"}]}'
    env = VectorEnv("micro-3m", ["bt", lone], num_envs=40, side="blue")
    _, info = env.reset(seed=1)
    reds = info["state"][:, 3:21:6].sum(-1)
    episodes = first_episodes(env, always(0))
    assert reds.tolist() == [1 if end.opponent == lone else 3 for end in episodes]
    assert 10 < (reds == 1).sum() < 30


def test_time_limits_deaths_and_respawns_differ():
    _, _, terminated, truncated, _ = list(play(VectorEnv("arena", settings={"time_limit": 1}), 2))[
        1
    ]
    assert truncated[0] and not terminated[0]
    for respawns in False, True:
        settings = {"red.respawn": 2} if respawns else {}
        env = VectorEnv("micro-3m", settings=settings, actions=["occupy"], reward="died")
        was_alive, deaths, returns, paid = np.ones(3, bool), 0, 0, 0
        for observations, rewards, terminated, truncated, info in play(env, 100):
            paid += rewards.sum()
            over = terminated[0] or truncated[0]
            info = info["final_info"] if over else info
            alive = info["alive"][0]
            deaths += (was_alive & ~alive).sum()
            returns += (alive & ~was_alive).sum()
            assert (info["respawning"][0] == (~alive & respawns)).all()
            if over:
                break
            assert not observations[0, ~alive].any()
            was_alive = alive
        assert over and deaths > 0 and paid == deaths and (returns > 0) == respawns


def test_rewards_add_up_to_what_the_database_holds():
    totals = {}
    for reward in "own_dealt", "own_taken", "dealt", "result", "seconds":
        env = VectorEnv("arena", reward=reward, record=True)
        totals[reward] = 0
        for _, rewards, terminated, truncated, _ in play(env, 400):
            totals[reward] += rewards[0].astype(float)
            if terminated[0] or truncated[0]:
                break
    env.save_replay("page.html", db="games.db")
    rows = query("SELECT agent, damage_dealt, damage_taken FROM agents")
    stored = np.array([next(row[1:] for row in rows if row[0] == name) for name in env.agent_names])
    ((winner, ticks),) = query("SELECT winner, ticks FROM games")
    assert stored.sum(0).min() > 0 and "<html" in Path("page.html").read_text()
    assert np.allclose(totals["own_dealt"], stored[:, 0], atol=0.01)
    assert np.allclose(totals["own_taken"], stored[:, 1], atol=0.01)
    assert np.allclose(totals["dealt"], stored[:, 0].sum() / (300 + 250 + 60 + 70 + 80))
    assert np.allclose(totals["result"], {"red": 1, "draw": 0, "blue": -1}[winner])
    assert np.allclose(totals["seconds"], ticks / 10)


def test_default_parts_agree_with_expressions():
    pairs = {
        "self: health": "health / max_health",
        "self: x": "(self.x / 24 - 1) * if(base.x < 24, 1, -1)",
        "enemies[0]: distance": "if(enemies, min(distance(nearest_enemy), 30) / 10, 0)",
        "enemies[0]: y": "if(enemies, (nearest_enemy.y - self.y) * if(base.x < 24, 0.1, -0.1)"
        " * min(1, 30 / distance(nearest_enemy)), 0)",
        "enemies[5]: known": "enemies >= 6",
        "allies[0]: distance": "if(allies, min(distance(nearest_ally), 30) / 10, 0)",
        "objective: time_left": "time_left / 180",
        "objective: distance": "min(distance(objective), 30) / 10",
    }
    parts = [{"part": part} for part in ("self", "enemies", "allies", "objective")]
    slots = {"each": "enemies", "value": "target.health / 100"}
    for side in "red", "blue":
        listed = [*parts, *pairs.values(), slots]
        env = VectorEnv("arena", num_envs=8, side=side, observations=listed)
        seen = np.concatenate([step[0] for step in play(env, 80)])
        column = dict(zip(env.observation_names, np.moveaxis(seen, -1, 0), strict=True))
        pairs_of_slot = {"enemies[2]: health": "enemies[2]: target.health / 100"}
        for name, expression in (pairs | pairs_of_slot).items():
            assert column[name].any(), name
            assert np.allclose(column[name], column[expression], atol=1e-3), name


def test_unseen_enemies_show_only_in_the_state():
    views = []
    for health in 45, 20:
        observations, info = VectorEnv(
            "micro-3m", f"bt,all.health={health}", state=["health"]
        ).reset(seed=1)
        views.append((observations.tobytes(), info["action_mask"].tobytes()))
        assert info["state"][0, 3:].tolist() == [45] * 3 + [health] * 3
    assert views[0] == views[1]


def test_an_action_keeps_its_target_and_a_masked_one_stands():
    actions = [{"each": "enemies", "do": "attack(target)"}, "occupy"]
    settings = {"types.marine.view_distance": 40, "types.marine.range": 40}
    Path("idle.json").write_text('{"do": "idle"}')
    options = {"actions": actions, "state": ["health", "self.x", "self.y"], "settings": settings}
    env = VectorEnv("micro-3m", "idle.json", ticks_per_step=3, **options)
    _, info = env.reset(seed=1)
    assert info["action_mask"][0, 0].tolist() == [True] * 3 + [False] * 3 + [True]
    before = info["state"][0, 3:].reshape(6, 3)
    farthest = np.linalg.norm(before[3:, 1:] - before[0, 1:], axis=1).argmax()
    after = env.step([[2, 5, 5]])[-1]["state"][0, 3:].reshape(6, 3)
    before[3 + farthest, 0] -= 9
    assert (after == before).all()


def test_a_bonus_reads_the_senses_of_the_living():
    env = VectorEnv("micro-3m", reward="0", bonus="health", observations=["health"])
    for observations, rewards, terminated, truncated, _ in play(env, 60):
        assert terminated[0] or truncated[0] or (rewards == observations[..., 0]).all()


def test_bad_arguments_raise():
    for kind, message, arguments in [
        (ValueError, "nowhere", {"scenario": "nowhere"}),
        (ValueError, "NUL", {"scenario": "arena\0"}),
        (TypeError, "scenario", {"scenario": None}),
        (ValueError, "nobody", {"opponent": "nobody"}),
        (ValueError, "empty", {"opponent": []}),
        (TypeError, "opponent", {"opponent": 3}),
        (ValueError, "num_envs", {"num_envs": 0}),
        (ValueError, "games", {"num_envs": 10**9}),
        (ValueError, "GB", {"scenario": "yardstick-1000v1000", "num_envs": 10**6}),
        (TypeError, "num_envs", {"num_envs": 1.5}),
        (ValueError, "threads", {"threads": 10**6}),
        (ValueError, "ticks_per_step", {"ticks_per_step": 0}),
        (ValueError, "enemies", {"enemies": 17}),
        (ValueError, "side", {"side": "green"}),
        (TypeError, "tick_per_step", {"tick_per_step": 1}),
        (ValueError, "helth", {"observations": ["helth"]}),
        (ValueError, "observations", {"observations": []}),
        (TypeError, "observations", {"observations": "health"}),
        (ValueError, "random", {"observations": ["random()"]}),
        (ValueError, "target", {"observations": ["target.health"]}),
        (ValueError, "fly", {"actions": ["fly"]}),
        (ValueError, "actions", {"actions": [3, None, {"each": "foes"}]}),
        (ValueError, "reward", {"reward": "health"}),
        (ValueError, "reward", {"reward": "count(is(it, enemy))"}),
        (ValueError, "reward", {"reward": "best_place(point(1, 2), 3, 1).x"}),
        (ValueError, "random", {"bonus": "random()"}),
        (ValueError, "state", {"state": ["self"]}),
        (ValueError, "no_such", {"settings": {"no_such": 1}}),
    ]:
        with raises(kind, message, msg=str(arguments)):
            VectorEnv(**({"scenario": "arena"} | arguments))


def test_bad_calls_raise_and_change_nothing():
    env, twin = VectorEnv("micro-3m"), VectorEnv("micro-3m")
    with raises(skirmish.SkirmishError, "reset"):
        env.step([[0, 0, 0]])
    with raises(ValueError, "seed"):
        env.reset(seed=-1)
    actions = legal(env.reset(seed=1)[1]["action_mask"], np.random.default_rng(1))
    for kind, bad in [
        (ValueError, [[1, 1, 33]]),
        (ValueError, [[1, 1, -1]]),
        (ValueError, [[1, 1, 2**32]]),
        (ValueError, [1, 1, 1]),
        (TypeError, [[1.0, 1, 1]]),
    ]:
        with raises(kind, "action"):
            env.step(bad)
    with raises(skirmish.SkirmishError, "record=True"):
        env.save_replay("page.html")
    twin.reset(seed=1)
    assert (env.step(actions)[0] == twin.step(actions)[0]).all()
    env.close()
    with raises(skirmish.SkirmishError, "closed"):
        env.step(actions)


def test_masks_are_the_same_when_a_condition_reads_each_target():
    plain = [
        {"each": "directions", "do": "seek(target)"},
        {"each": "enemies", "do": "attack(target)"},
        {"each": "allies", "do": "heal(target)"},
        {"each": "props", "do": "collect(target)"},
    ]
    guarded = [action | {"if": "distance(target) >= 0"} for action in plain]
    env = skirmish.VectorEnv("flags", num_envs=4, actions=["occupy", *plain, *guarded])
    masks = np.array([info["action_mask"][..., 1:] for *_, info in play(env, 120)])
    first, second = np.split(masks, 2, -1)
    assert (first == second).all() and first[..., [0, 8, 14, 19]].any((0, 1, 2)).all()


def test_slots_hold_the_nearest_first_however_many_are_known():
    env = skirmish.VectorEnv("micro-25m", num_envs=2, allies=16, observations=[{"part": "allies"}])
    slots = np.array([result[0] for result in play(env, 40)]).reshape(-1, 16, 8)
    known, distances = slots[..., 0] == 1, slots[..., 3]
    assert {3, 8, 9, 16} <= set(known.sum(-1))
    assert (np.diff(np.where(known, distances, 9)) > -1e-5).all()
