"""Writes a trained policy as a `neural` brain: its JSON, and its weights as safetensors."""

import json
import shutil
import tempfile
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np

from ._library import command
from .batch import Name
from .epymarl import EPyMARLEnv
from .parallel import ParallelEnv
from .vector import VectorEnv

ACTIVATIONS = {"ReLU": "relu", "Tanh": "tanh"}


def _safetensors(tensors: Mapping[str, Any]) -> bytes:
    header, data = {}, bytearray()
    for name, tensor in tensors.items():
        values = tensor.detach().cpu().float().numpy() if hasattr(tensor, "detach") else tensor
        array = np.asarray(values, "<f4")
        offsets = [len(data), len(data) + array.nbytes]
        header[name] = {"dtype": "F32", "shape": array.shape, "data_offsets": offsets}
        data += array.tobytes()
    text = json.dumps(header).encode()
    text += b" " * (-len(text) % 8)
    return len(text).to_bytes(8, "little") + text + data


def _read_sequential(model: Any) -> tuple[list[str], str | None]:
    """Its layers and activation. Refuses one that the `neural` method would run differently."""
    children = [(name, type(module).__name__) for name, module in model._modules.items()]
    kinds = [kind for _, kind in children]
    between = set(kinds[1::2])
    if kinds[::2] != ["Linear"] * (len(kinds) // 2 + 1) or between not in (
        set(),
        *({kind} for kind in ACTIVATIONS),
    ):
        raise ValueError(f"a Sequential needs Linear layers with ReLU or Tanh between, not {kinds}")
    return [name for name, _ in children[::2]], ACTIVATIONS[between.pop()] if between else None


def _checksum(content: bytes) -> str:
    return f"{zlib.crc32(content):08x}"


def _brain_file(brain: Mapping[str, Any], weights: bytes) -> str:
    """Its note has checksums, by which the next export tells whether either file was changed."""
    sums = f"{_checksum(json.dumps(brain).encode())} {_checksum(weights)}"
    return (
        json.dumps({"note": f"Exported by `skirmish.export` ({sums}).", **brain}, indent=2) + "\n"
    )


def _check_replaceable(path: Path, weights: Path) -> None:
    try:
        brain = dict(json.loads(path.read_bytes()))
    except (FileNotFoundError, TypeError, ValueError):
        brain = {}
    note = str(brain.pop("note", ""))
    for file in path, weights:
        if file.exists():
            content = json.dumps(brain).encode() if file == path else file.read_bytes()
            if _checksum(content) not in note:
                raise FileExistsError(f"{file} is no unchanged export; overwrite=True replaces it")


def export(
    policy: Any,
    env: VectorEnv | ParallelEnv | EPyMARLEnv,
    path: Name,
    *,
    activation: Literal["relu", "tanh"] | None = None,
    layers: Sequence[str] | None = None,
    pick: Literal["best", "draw"] = "best",
    overwrite: bool = False,
) -> Path:
    """Writes the brain NAME.json, and NAME.safetensors beside it, once the engine accepts them.

    `policy` is a PyTorch module, or a dict of arrays named as in a state dict. `activation` and
    `layers` are as for the `neural` method; a Sequential needs neither.
    """
    if type(policy).__name__ == "Sequential":
        layers, found = _read_sequential(policy)
        if activation not in (None, found):
            raise ValueError(f"the policy's activation is {found}, not {activation}")
        options = {"layers": layers, "activation": found}
    else:
        options = {"layers": None if layers is None else list(layers), "activation": activation}
    tensors = policy.state_dict() if hasattr(policy, "state_dict") else policy
    if not isinstance(tensors, Mapping):
        raise TypeError(f"policy must be a module or a dict, not {type(policy).__name__}")
    path = Path(path)
    if path.suffix != ".json":
        raise ValueError(f"a brain's file ends with .json, unlike {path}")
    weights = path.with_suffix(".safetensors")
    if not overwrite:
        _check_replaceable(path, weights)
    brain = json.loads(env._batch.brain)
    brain |= {"method": "neural", "weights": weights.name, "pick": pick}
    brain |= {key: value for key, value in options.items() if value is not None}
    data = _safetensors(tensors)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, weights.name).write_bytes(data)
        Path(folder, path.name).write_text(_brain_file(brain, data))
        command("check", *env._batch.scenario, Path(folder, path.name))
        path.parent.mkdir(parents=True, exist_ok=True)
        for file in weights, path:
            shutil.copyfile(Path(folder, file.name), file)
    return path
