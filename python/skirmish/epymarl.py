"""EPyMARLEnv: one game as EPyMARL's MultiAgentEnv, with the masks and the state."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .batch import Batch, Floats, Name, Opponent, Options

if TYPE_CHECKING:
    from typing_extensions import Unpack


class EPyMARLEnv:
    """`map_name` is the scenario: EPyMARL names its runs by that key. It passes `seed`,
    `common_reward` and `reward_scalarisation` to every environment."""

    def __init__(
        self,
        map_name: Name,
        opponent: Opponent = "bt",
        seed: int | None = None,
        common_reward: bool = True,
        reward_scalarisation: str = "mean",
        **options: "Unpack[Options]",
    ) -> None:
        if reward_scalarisation not in ("sum", "mean"):
            raise ValueError(
                f'reward_scalarisation is "sum" or "mean", not {reward_scalarisation!r}'
            )
        self._batch = Batch(map_name, opponent, 1, 1, False, options)
        self.n_agents = len(self._batch.agent_names)
        self.episode_limit = self._batch.step_limit
        self._common_reward = common_reward
        self._divisor = self.n_agents if reward_scalarisation == "mean" else 1
        self._view = self._batch.reset(seed)
        self._next_seed = self._batch.seed

    def seed(self, seed: int | None = None) -> None:
        self._next_seed = seed

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[list[Floats], dict[str, Any]]:
        self._view = self._batch.reset(self._next_seed if seed is None else seed)
        self._next_seed = None
        return self.get_obs(), {}

    def step(self, actions: Any) -> tuple[list[Floats], float | Floats, bool, bool, dict[str, Any]]:
        step = self._batch.step([[int(action) for action in actions]])
        self._view, truncated = step.view, bool(step.truncated[0])
        reward = (
            float(step.rewards.sum()) / self._divisor if self._common_reward else step.rewards[0]
        )
        info: dict[str, Any] = {}
        if step.ended and (episode := self._batch.episodes[0]):
            info = {"battle_won": episode.score == 1, "episode_limit": truncated}
        return self.get_obs(), reward, bool(step.terminated[0]), truncated, info

    def get_obs(self) -> list[Floats]:
        return list(self._view.observations[0])

    def get_obs_agent(self, agent_id: int) -> Floats:
        return self._view.observations[0, agent_id, :]

    def get_obs_size(self) -> int:
        return len(self._batch.observation_names)

    def get_state(self) -> Floats:
        return self._view.states[0, :]

    def get_state_size(self) -> int:
        return self._batch.state_size

    def get_avail_actions(self) -> NDArray[np.int32]:
        return self._view.masks[0, :].astype(np.int32)

    def get_avail_agent_actions(self, agent_id: int) -> NDArray[np.int32]:
        return self.get_avail_actions()[agent_id, :]

    def get_total_actions(self) -> int:
        return len(self._batch.action_names)

    def get_env_info(self) -> dict[str, int]:
        return {
            "state_shape": self.get_state_size(),
            "obs_shape": self.get_obs_size(),
            "n_actions": self.get_total_actions(),
            "n_agents": self.n_agents,
            "episode_limit": self.episode_limit,
        }

    def get_stats(self) -> dict[str, float]:
        return {}

    def render(self) -> None:
        """Draws nothing; save_replay() shows a game."""

    def save_replay(self, html: Name = "replay.html") -> None:
        self._batch.save_replay(html, 0, None, overwrite=False)

    def close(self) -> None:
        self._batch.close()
