"""The contracts of PettingZoo's parallel API and of EPyMARL's MultiAgentEnv."""

import numpy as np
import skirmish
from support import legal, query, raises


def play_parallel(env: skirmish.ParallelEnv, seed: int) -> tuple[list, dict]:
    """Checks each step of one game. Gives a trace of it, and how each agent ended."""
    rng = np.random.default_rng(seed)
    observations, infos = env.reset(seed=seed, options={"unknown": 1})
    assert list(observations) == list(infos) == env.agents == env.possible_agents
    trace, endings = [], {}
    while env.agents:
        before = env.agents
        actions = {agent: legal(infos[agent]["action_mask"], rng) for agent in before}
        result = observations, rewards, terminated, truncated, infos = env.step(actions)
        assert all(list(table) == before for table in result)
        assert env.agents == [a for a in before if not (terminated[a] or truncated[a])]
        assert env.state() in env.state_space
        for agent in before:
            assert observations[agent] in env.observation_space(agent)
            assert env.action_space(agent) is env.action_space(agent)
            mask = infos[agent]["action_mask"]
            assert mask[env.action_space(agent).sample(mask)]
            assert not (terminated[agent] and truncated[agent])
            endings[agent] = (terminated[agent], infos[agent]["alive"], infos[agent]["respawning"])
        trace.append((rewards, {agent: infos[agent]["alive"] for agent in before}))
    return trace, endings


def test_parallel_games_repeat_and_replay_with_both_squads_learning():
    env = skirmish.parallel_env("micro-3m", record=True)
    assert env.possible_agents == ["red_0", "red_1", "red_2", "blue_0", "blue_1", "blue_2"]
    trace, _ = play_parallel(env, 2)
    assert trace == play_parallel(env, 2)[0] != play_parallel(env, 3)[0]
    env.save_replay("page.html", db="games.db")
    assert query("SELECT ticks FROM games") == [(env.episode.ticks,)]
    with raises(skirmish.SkirmishError, "reset"):
        env.step({})


def test_parallel_pays_the_dead_for_the_result():
    env = skirmish.parallel_env(
        "micro-3m", reward="result", actions=["attack(nearest_enemy)", "occupy"]
    )
    trace, endings = play_parallel(env, 2)
    red = 2 * env.episode.score - 1
    assert red != 0 and trace[-1][0] == {
        agent: red if "red" in agent else -red for agent in endings
    }
    earlier = trace[-2][1]
    assert {agent[:3] for agent, alive in earlier.items() if not alive} == {"red", "blu"}
    assert set(endings.values()) == {(True, True, False), (True, False, False)}


def test_parallel_tells_respawns_and_time_limits_from_deaths():
    env = skirmish.parallel_env("micro-3m", "bt", actions=["occupy"], settings={"red.respawn": 2})
    trace, endings = play_parallel(env, 1)
    assert not all(alive["red_0"] for _, alive in trace)
    assert set(endings.values()) <= {(False, True, False), (False, False, True)}


def test_parallel_refuses_wrong_agents():
    env = skirmish.parallel_env("micro-3m", "bt")
    env.reset(seed=1)
    with raises(ValueError, "red_1 has no action"):
        env.step({"red_0": 0})
    with raises(ValueError, "blue_0"):
        env.step(dict.fromkeys([*env.agents, "blue_0"], 0))


def test_epymarl_sees_what_the_vector_environment_does():
    env = skirmish.EPyMARLEnv(map_name="micro-3m", seed=4)
    vector = skirmish.VectorEnv("micro-3m")
    sizes = {"state_shape": 39, "obs_shape": 140, "n_actions": 33, "n_agents": 3}
    assert env.get_env_info() == sizes | {"episode_limit": 100}
    env.reset()
    observations, info = vector.reset(seed=4)
    rng, over = np.random.default_rng(1), False
    while not over:
        assert (np.array(env.get_obs()) == observations[0]).all()
        assert (env.get_state() == info["state"][0]).all()
        assert (env.get_avail_actions() == info["action_mask"][0]).all()
        actions = legal(info["action_mask"], rng)
        _, reward, terminated, truncated, ending = env.step(actions[0])
        observations, rewards, *ends, info = vector.step(actions)
        assert np.isclose(reward, rewards.mean()) and [terminated, truncated] == ends
        over = terminated or truncated
    assert ending["battle_won"] == (vector.episodes[0].score == 1)
