"""Skirmish's games as learning environments. docs/guides/python.md is the guide."""

from ._library import SkirmishError, command, version
from .batch import Options
from .epymarl import EPyMARLEnv
from .parallel import ParallelEnv, parallel_env
from .vector import VectorEnv

__version__ = version()
__all__ = [
    "EPyMARLEnv",
    "Options",
    "ParallelEnv",
    "SkirmishError",
    "VectorEnv",
    "command",
    "parallel_env",
]
