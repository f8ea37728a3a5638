"""VectorEnv: many games at once, by Gymnasium's vector conventions."""

from functools import cached_property
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from .batch import Batch, Episode, Flags, Floats, Name, Opponent, Options, Step, View

if TYPE_CHECKING:
    from typing_extensions import Unpack

# Gymnasium is optional, but its wrappers accept only its own subclasses.
_Base: Any = object
_SAME_STEP: Any = "SameStep"
if find_spec("gymnasium"):
    from gymnasium.vector import AutoresetMode
    from gymnasium.vector import VectorEnv as _Base

    _SAME_STEP = AutoresetMode.SAME_STEP


def box(*shape: int) -> Any:
    from gymnasium.spaces import Box

    return Box(-np.inf, np.inf, shape, np.float32)


def _choices(shape: tuple[int, ...], count: int) -> Any:
    from gymnasium.spaces import MultiDiscrete

    return MultiDiscrete(np.full(shape, count))


def _info(view: View) -> dict[str, Any]:
    return {
        "action_mask": view.masks,
        "alive": view.alive,
        "respawning": view.respawning,
        "state": view.states,
    }


def _with_presence(info: dict[str, Any], present: Flags) -> dict[str, Any]:
    """Gymnasium pairs each key with `_key`, which says for which games it holds."""
    return info | {f"_{key}": present for key in info}


class VectorEnv(_Base):  # type: ignore[misc]
    """`num_envs` games of a scenario, stepped in one call. A game that ends restarts at once."""

    metadata: dict[str, Any] = {"autoreset_mode": _SAME_STEP, "render_modes": []}

    def __init__(
        self,
        scenario: Name,
        opponent: Opponent = "bt",
        num_envs: int = 1,
        threads: int = 1,
        **options: "Unpack[Options]",
    ) -> None:
        self._batch = batch = Batch(scenario, opponent, num_envs, threads, True, options)
        self.num_envs = batch.games
        self.agent_names = batch.agent_names
        self.observation_names = batch.observation_names
        self.action_names = batch.action_names
        self.state_size = batch.state_size

    @cached_property
    def single_observation_space(self) -> Any:
        return box(len(self.agent_names), len(self.observation_names))

    @cached_property
    def observation_space(self) -> Any:
        return box(self.num_envs, len(self.agent_names), len(self.observation_names))

    @cached_property
    def single_action_space(self) -> Any:
        return _choices((len(self.agent_names),), len(self.action_names))

    @cached_property
    def action_space(self) -> Any:
        return _choices((self.num_envs, len(self.agent_names)), len(self.action_names))

    @property
    def episodes(self) -> list[Episode | None]:
        """For each place of the batch, the last game that ended there."""
        return self._batch.episodes

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        if options and "reset_mask" in options:
            raise ValueError("games restart by themselves, so there is no reset_mask")
        view = self._batch.reset(seed)
        return view.observations, _with_presence(_info(view), np.ones(self.num_envs, np.bool_))

    def step(self, actions: ArrayLike) -> tuple[Floats, Floats, Flags, Flags, dict[str, Any]]:
        step = self._batch.step(actions)
        info = _with_presence(_info(step.view), np.ones(self.num_envs, np.bool_))
        if step.ended:
            info |= self._final_info(step)
        return step.view.observations, step.rewards, step.terminated, step.truncated, info

    def _final_info(self, step: Step) -> dict[str, Any]:
        final, ended = self._batch.final, step.terminated | step.truncated
        observations = np.full(self.num_envs, None, object)
        info = {key: np.zeros(array.shape, array.dtype) for key, array in _info(final).items()}
        for key, array in _info(final).items():
            info[key][step.ended] = array[step.ended]
        info["score"] = np.zeros(self.num_envs, np.float32)
        for game in step.ended:
            episode = self.episodes[game]
            assert episode is not None
            observations[game], info["score"][game] = final.observations[game].copy(), episode.score
        finals = {"final_obs": observations, "final_info": _with_presence(info, ended)}
        return _with_presence(finals, ended)

    def save_replay(
        self, html: Name, index: int = 0, db: Name | None = None, overwrite: bool = False
    ) -> None:
        """Writes a page that shows `episodes[index]`, and keeps the game in `db` if given."""
        self._batch.save_replay(html, index, db, overwrite)

    def close(self, **_: object) -> None:
        if hasattr(self, "_batch"):  # Gymnasium closes even one whose constructor raised
            self._batch.close()
        self.closed = True
