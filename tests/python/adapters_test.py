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
            endings[agent] = (terminated[agent], infos[agent]["alive"])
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


def test_parallel_deaths_end_an_agent_unless_it_respawns():
    env = skirmish.parallel_env("micro-3m", "bt", actions=["occupy"])
    trace, endings = play_parallel(env, 1)
    assert len(trace[-1][0]) < 3 and set(endings.values()) == {(True, False)}
    env = skirmish.parallel_env("micro-3m", "bt", actions=["occupy"], settings={"red.respawn": 2})
    trace, endings = play_parallel(env, 1)
    assert len(trace[-1][0]) == 3 and not all(alive["red_0"] for _, alive in trace)
    assert not any(terminated for terminated, _ in endings.values())


def test_parallel_refuses_wrong_agents():
    env = skirmish.parallel_env("micro-3m", "bt")
    env.reset(seed=1)
    with raises(ValueError, "red_1 has no action"):
        env.step({"red_0": 0})
    with raises(ValueError, "blue_0"):
        env.step(dict.fromkeys([*env.agents, "blue_0"], 0))


def test_epymarl_sees_what_the_vector_environment_does():
    env = skirmish.EPyMARLEnv("micro-3m", seed=4)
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
