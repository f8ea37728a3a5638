"""VectorEnv: many games at once, by Gymnasium's vector conventions."""

from functools import cached_property
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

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


def _info(view: View, present: Flags) -> dict[str, Any]:
    """Gymnasium pairs each key with `_key`, which says for which games it holds."""
    return {
        "action_mask": view.masks,
        "alive": view.alive,
        "respawning": view.respawning,
        "state": view.states,
        "_action_mask": present,
        "_alive": present,
        "_respawning": present,
        "_state": present,
    }


def _only_rows(array: NDArray[Any], rows: NDArray[np.intp]) -> NDArray[Any]:
    kept = np.zeros(array.shape, array.dtype)
    kept[rows] = array.take(rows, 0)
    return kept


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
        self._all_games = np.ones(batch.games, np.bool_)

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
        """For each index of the batch, the last game that ended there."""
        return self._batch.episodes

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        if options and "reset_mask" in options:
            raise ValueError("games restart by themselves, so there is no reset_mask")
        view = self._batch.reset(seed)
        return view.observations, _info(view, self._all_games.copy())

    def step(self, actions: ArrayLike) -> tuple[Floats, Floats, Flags, Flags, dict[str, Any]]:
        step = self._batch.step(actions)
        info = _info(step.view, self._all_games.copy())
        if step.ended:
            info |= self._final_info(step)
        return step.view.observations, step.rewards, step.terminated, step.truncated, info

    def _final_info(self, step: Step) -> dict[str, Any]:
        final, ended = self._batch.final, step.terminated | step.truncated
        observations = np.empty(self.num_envs, object)  # which is all None
        scores, episodes = np.zeros(self.num_envs, np.float32), self.episodes
        for game in step.ended:
            episode = episodes[game]
            assert episode is not None
            observations[game], scores[game] = final.observations[game].copy(), episode.score
        rows = ended.nonzero()[0]
        kept = View(final.observations, *(_only_rows(array, rows) for array in final[1:]))
        info = _info(kept, ended) | {"score": scores, "_score": ended}
        return {
            "final_obs": observations,
            "final_info": info,
            "_final_obs": ended,
            "_final_info": ended,
        }

    def save_replay(
        self, html: Name, index: int = 0, db: Name | None = None, overwrite: bool = False
    ) -> None:
        """Writes a page that shows `episodes[index]`, and keeps the game in `db` if given."""
        self._batch.save_replay(html, index, db, overwrite)

    def close(self, **_: object) -> None:
        if hasattr(self, "_batch"):  # Gymnasium closes even one whose constructor raised
            self._batch.close()
        self.closed = True
