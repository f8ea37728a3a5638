"""ParallelEnv: one game, by PettingZoo's parallel API."""

from collections.abc import Mapping
from functools import cached_property
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import numpy as np

from ._library import SkirmishError
from .batch import Batch, Episode, Floats, Name, Opponent, Options, View
from .vector import box

if TYPE_CHECKING:
    from typing_extensions import Unpack

# PettingZoo is optional, but its wrappers accept only its own subclasses.
_Base: Any = object
if find_spec("pettingzoo"):
    import pettingzoo

    _Base = pettingzoo.ParallelEnv

Observations = dict[str, Floats]
Infos = dict[str, dict[str, Any]]


class ParallelEnv(_Base):  # type: ignore[misc]
    """The dead stay in `agents` until the game ends: a terminated agent can get no reward."""

    metadata: dict[str, Any] = {"name": "skirmish_v0", "render_modes": []}
    render_mode = None

    def __init__(
        self, scenario: Name, opponent: Opponent = None, **options: "Unpack[Options]"
    ) -> None:
        self._batch = batch = Batch(scenario, opponent, 1, 1, False, options)
        # TorchRL groups agents by what stands before the number.
        squads = [name.partition(".")[0] for name in batch.agent_names]
        first = {squad: squads.index(squad) for squad in set(squads)}
        self.possible_agents = [f"{squad}_{row - first[squad]}" for row, squad in enumerate(squads)]
        self.agents: list[str] = []
        self.agent_names = dict(zip(self.possible_agents, batch.agent_names, strict=True))
        self.observation_names = batch.observation_names
        self.action_names = batch.action_names
        self._state: Floats | None = None

    @cached_property
    def observation_spaces(self) -> dict[str, Any]:
        return {agent: box(len(self.observation_names)) for agent in self.possible_agents}

    @cached_property
    def action_spaces(self) -> dict[str, Any]:
        from gymnasium.spaces import Discrete

        return {agent: Discrete(len(self.action_names)) for agent in self.possible_agents}

    @cached_property
    def state_space(self) -> Any:
        return box(self._batch.state_size)

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    @property
    def episode(self) -> Episode | None:
        """The last game that ended."""
        return self._batch.episodes[0]

    def _show(self, view: View) -> tuple[Observations, Infos]:
        self._state = view.states[0]
        agents, masks = self.possible_agents, view.masks[0].view(np.int8)
        rows = zip(agents, masks, view.alive[0].tolist(), view.respawning[0].tolist(), strict=False)
        return (
            dict(zip(agents, view.observations[0], strict=False)),
            {
                agent: {"action_mask": mask, "alive": alive, "respawning": respawning}
                for agent, mask, alive, respawning in rows
            },
        )

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, Infos]:
        view = self._batch.reset(seed)
        self.agents = self.possible_agents.copy()
        return self._show(view)

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        agents = self.possible_agents
        if not self.agents:
            raise SkirmishError("no game is in play; reset first")
        try:
            chosen = [actions[agent] for agent in agents]
        except KeyError as missing:
            raise ValueError(f"{missing.args[0]} has no action") from None
        if len(actions) > len(agents):
            raise ValueError(f"no agent {next(name for name in actions if name not in agents)!r}")
        step = self._batch.step([chosen])
        if step.ended:
            self.agents = []
        observations, infos = self._show(step.view)
        return (
            observations,
            dict(zip(agents, step.rewards[0].tolist(), strict=False)),
            dict.fromkeys(agents, step.terminated.item()),
            dict.fromkeys(agents, step.truncated.item()),
            infos,
        )

    def state(self) -> Floats:
        if self._state is None:
            raise SkirmishError("no game is in play; reset first")
        return self._state

    def render(self) -> None:
        """Draws nothing; save_replay() shows a game."""

    def save_replay(self, html: Name, db: Name | None = None, overwrite: bool = False) -> None:
        """Writes a page that shows `episode`, and keeps the game in `db` if given."""
        self._batch.save_replay(html, 0, db, overwrite)

    def close(self) -> None:
        self._batch.close()


parallel_env = ParallelEnv
