"""Skirmish's games as learning environments. docs/guides/python.md is the guide."""

from ._library import SkirmishError, command, version
from .batch import Episode, Options
from .epymarl import EPyMARLEnv
from .exporter import export
from .parallel import ParallelEnv, parallel_env
from .vector import VectorEnv

__version__ = version()
__all__ = [
    "EPyMARLEnv",
    "Episode",
    "Options",
    "ParallelEnv",
    "SkirmishError",
    "VectorEnv",
    "command",
    "export",
    "parallel_env",
]
