"""A batch of games in the C library: what all the environments are built on."""

import json
import operator
import os
import secrets
import sqlite3
import tempfile
import threading
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._library import SkirmishError, command, fail, ffi, lib, text_of

Name = str | os.PathLike[str]
Opponent = Name | Sequence[Name] | None
Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]

SQUADS = ("red", "blue")

# Looked up once, since that takes longer than making the pointer.
_FLOATS, _FLAGS, _INTEGERS = map(ffi.typeof, ("float[]", "bool[]", "int64_t[]"))


class Options(TypedDict, total=False):
    """What every environment takes; docs/guides/python.md explains each."""

    side: Literal["red", "blue"]
    settings: Mapping[str, object]
    ticks_per_step: int
    enemies: int
    allies: int
    props: int
    observations: Sequence[str | Mapping[str, object]]
    actions: Sequence[str | Mapping[str, object]]
    reward: str
    bonus: str
    state: Sequence[str]
    record: bool


class View(NamedTuple):
    """The arrays of an SkBatchView, in its order."""

    observations: Floats
    masks: Flags
    alive: Flags
    respawning: Flags
    states: Floats


@dataclass(frozen=True)
class Episode:
    """A game that has ended."""

    seed: int
    number: int
    opponent: str | None
    score: float
    ticks: int
    hash: int


class Step(NamedTuple):
    view: View
    rewards: Floats
    terminated: Flags
    truncated: Flags
    ended: list[int]


def _list(name: str, items: Any) -> list[Any]:
    if isinstance(items, str | bytes) or not isinstance(items, Sequence):
        raise TypeError(f"{name} must be a list, not {type(items).__name__}")
    return list(items)


def _whole(name: str, value: Any, low: int, high: int) -> int:
    if not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}")
    if not low <= operator.index(value) <= high:
        raise ValueError(f"{name} must be from {low} to {high}, not {value}")
    return operator.index(value)


def _json(value: object) -> str:
    def plain(item: object) -> object:
        if isinstance(item, np.generic):
            return item.item()
        raise TypeError(f"{type(item).__name__} is not a JSON value")

    return json.dumps(value, allow_nan=False, default=plain)


def _spaces(options: Mapping[str, Any]) -> dict[str, Any]:
    counts = ("ticks_per_step", "enemies", "allies", "props")
    spaces = {key: options[key] for key in counts if key in options}
    if "observations" in options:
        spaces["observations"] = _list("observations", options["observations"])
    if "actions" in options:
        actions = _list("actions", options["actions"])
        spaces["actions"] = [{"do": item} if isinstance(item, str) else item for item in actions]
    return spaces


class _Texts:
    """Makes C strings, and keeps them alive."""

    def __init__(self) -> None:
        self._kept: list[Any] = []

    def one(self, name: str, text: Any) -> Any:
        if not isinstance(text, str | os.PathLike):
            raise TypeError(f"{name} must be text, not {type(text).__name__}")
        if b"\0" in os.fsencode(text):
            raise ValueError(f"{name} holds a NUL character")
        self._kept.append(ffi.new("char[]", os.fsencode(text)))
        return self._kept[-1]

    def many(self, name: str, texts: Any) -> Any:
        items = [self.one(name, text) for text in _list(name, texts)]
        self._kept.append(ffi.new("char *[]", [*items, ffi.NULL]))
        return self._kept[-1]


def _stored_game(database: Name, epoch: int, episode: Episode) -> int:
    query = "SELECT game, hash FROM games WHERE epoch = ? AND number = ?"
    with closing(sqlite3.connect(database)) as connection:
        game, stored_hash = connection.execute(query, (epoch, episode.number)).fetchone()
    if int(stored_hash, 16) != episode.hash:
        raise SkirmishError("the episode no longer plays the same; have its files changed?")
    return int(game)


class Batch:
    """An SkBatch. Every call gives new arrays, and releases the GIL while the games run."""

    def __init__(
        self,
        scenario: Name,
        opponent: Opponent,
        games: int,
        threads: int,
        restarts: bool,
        options: Options,
    ) -> None:
        if unknown := sorted(options.keys() - Options.__annotations__.keys()):
            raise TypeError(f"no option {unknown[0]}; use {', '.join(Options.__annotations__)}")
        side, settings = options.get("side", "red"), options.get("settings", {})
        if side not in SQUADS:
            raise ValueError(f'side must be "red" or "blue", not {side!r}')
        if not isinstance(settings, Mapping):
            raise TypeError(f"settings must be a dict, not {type(settings).__name__}")
        listed = [opponent] if isinstance(opponent, str | os.PathLike) else opponent
        opponents = [] if listed is None else _list("opponent", listed)
        if opponent is not None and not opponents:
            raise ValueError("the list of opponents is empty; None lets both squads learn")

        settings_texts = [
            f"{path}={value if isinstance(value, str) else _json(value)}"
            for path, value in settings.items()
        ]
        self._learners = (side,) if opponents else SQUADS
        texts, given = _Texts(), dict(options)
        definition = {
            "scenario": texts.one("scenario", scenario),
            "settings": texts.many("settings", settings_texts),
            "learners": SQUADS.index(side) if opponents else lib.SK_BOTH_LEARN,
            "opponents": texts.many("opponent", opponents),
            "spaces": texts.one("spaces", _json(_spaces(options))),
            "games": _whole("num_envs", games, 1, 2**31 - 1),
            "threads": _whole("threads", threads, 1, 2**31 - 1),
            "restarts": restarts,
            "records": bool(options.get("record", False)),
        }
        for key, convert in ("reward", texts.one), ("bonus", texts.one), ("state", texts.many):
            if key in given:
                definition[key] = convert(key, given[key])
        error = ffi.new("SkError *")
        handle = lib.sk_batch_create(ffi.new("SkBatchDef *", definition), error)
        if not handle:
            fail(error.kind, text_of(error.text))
        self._handle = ffi.gc(handle, lib.sk_batch_destroy)
        self._lock = threading.Lock()
        # As the program's commands take it.
        self.scenario = [os.fspath(scenario), *(f"--set={text}" for text in settings_texts)]
        self._opponents: list[str | None] = [os.fspath(name) for name in opponents] or [None]
        self._restarts = restarts

        shape = lib.sk_batch_shape(handle)
        self.brain = text_of(shape.brain)
        self.games: int = shape.games
        self.state_size: int = shape.state_size
        self.step_limit: int = shape.step_limit
        self.agent_names = [text_of(name) for name in shape.agent_names[0 : shape.agents]]
        self.action_names = [text_of(name) for name in shape.action_names[0 : shape.action_count]]
        self.observation_names = [
            text_of(name) for name in shape.observation_names[0 : shape.observation_size]
        ]
        self.episodes: list[Episode | None] = [None] * self.games
        self.seed: int | None = None
        self._highest_number = 0
        self._size = (self.games, len(self.agent_names))
        self._observations_size = (*self._size, shape.observation_size)
        self._masks_size = (*self._size, shape.action_count)
        # These belong to whoever holds the lock.
        self._error = error
        self._chosen = np.empty(self._size, np.int64)
        self._chosen_pointer = ffi.from_buffer(_INTEGERS, self._chosen)
        self._arrays = ffi.new("SkBatchArrays *")
        self._arrays.episodes = self._ended = ffi.new("SkEpisode[]", self.games)
        self.final = self._new_view(self._arrays.final)

    def _new_view(self, pointers: Any) -> View:
        observations = np.empty(self._observations_size, np.float32)
        masks = np.empty(self._masks_size, np.bool_)
        alive, respawning = np.empty(self._size, np.bool_), np.empty(self._size, np.bool_)
        states = np.empty((self.games, self.state_size), np.float32)
        pointers.observations = ffi.from_buffer(_FLOATS, observations)
        pointers.masks = ffi.from_buffer(_FLAGS, masks)
        pointers.alive = ffi.from_buffer(_FLAGS, alive)
        pointers.respawning = ffi.from_buffer(_FLAGS, respawning)
        pointers.states = ffi.from_buffer(_FLOATS, states)
        return View(observations, masks, alive, respawning, states)

    def _open_handle(self) -> Any:
        if self._handle is None:
            raise SkirmishError("the environment is closed")
        return self._handle

    def reset(self, seed: int | None) -> View:
        """With a seed, starts from its game 1; without, goes on to games not yet played."""
        with self._lock:
            handle = self._open_handle()
            if seed is not None:
                self.seed, self._highest_number = _whole("seed", seed, 0, 2**64 - 1), 0
            elif self.seed is None:
                self.seed = secrets.randbits(63)
            view = self._new_view(self._arrays.view)
            lib.sk_batch_reset(handle, self.seed, self._highest_number + 1, self._arrays)
            self._highest_number += self.games
            return view

    def step(self, actions: ArrayLike) -> Step:
        given = np.asarray(actions)
        if given.dtype.kind not in "iu":
            raise TypeError(f"actions must be integers, not {given.dtype}")
        if given.shape != self._size:
            raise ValueError(f"actions must have the shape {self._size}, not {given.shape}")
        rewards = np.empty(self._size, np.float32)
        terminated, truncated = np.empty(self.games, np.bool_), np.empty(self.games, np.bool_)
        with self._lock:
            # A copy, which no other thread can change once the library has checked it.
            self._chosen[...] = given
            arrays, error = self._arrays, self._error
            view = self._new_view(arrays.view)
            arrays.rewards = ffi.from_buffer(_FLOATS, rewards)
            arrays.terminated = ffi.from_buffer(_FLAGS, terminated)
            arrays.truncated = ffi.from_buffer(_FLAGS, truncated)
            if not lib.sk_batch_step(self._open_handle(), self._chosen_pointer, arrays, error):
                self._error = ffi.new("SkError *")  # messages add up in one
                fail(error.kind, text_of(error.text))
            ended: list[int] = (terminated | truncated).nonzero()[0].tolist()
            for game in ended:
                self._note_episode(game)
        return Step(view, rewards, terminated, truncated, ended)

    def _note_episode(self, game: int) -> None:
        assert self.seed is not None
        end = self._ended[game]
        opponent = self._opponents[end.opponent]
        self.episodes[game] = Episode(
            self.seed, end.number, opponent, end.score, end.ticks, end.hash
        )
        if self._restarts:
            self._highest_number = max(self._highest_number, end.number + self.games)

    def _recording(self, game: int, squad: str) -> str:
        error = ffi.new("SkError *")
        text = lib.sk_batch_recording(self._open_handle(), game, SQUADS.index(squad), error)
        if not text:
            fail(error.kind, text_of(error.text) + "\nsave_replay needs record=True and an end")
        return text_of(text)

    def save_replay(self, html: Name, game: int, db: Name | None, overwrite: bool) -> None:
        game = _whole("index", game, 0, self.games - 1)
        with self._lock:
            brains = {squad: self._recording(game, squad) for squad in self._learners}
            episode = self.episodes[game]
        assert episode is not None
        with tempfile.TemporaryDirectory() as folder:
            database = Path(folder, "episode.db") if db is None else db
            run: list[object] = ["run", *self.scenario, "--db", database, "--seed", episode.seed]
            run += ["--games", episode.number, "--shard", f"{episode.number}/{episode.number}"]
            for squad in SQUADS:
                brain = Path(folder, f"{squad}-policy.json")
                brain.write_text(brains.get(squad, ""))
                run += [f"--{squad}", brain if squad in brains else episode.opponent]
            epoch = command(*run)["epoch"]
            replay = ["replay", _stored_game(database, epoch, episode), "--db", database]
            command(*replay, "--html", html, *(["--overwrite"] if overwrite else []))

    def close(self) -> None:
        with self._lock:
            if self._handle is not None:
                ffi.release(self._handle)
                self._handle = None
