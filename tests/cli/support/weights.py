"""Writes a safetensors file of seeded random weights: weights.py FILE SEED NAME=ROWSxCOLUMNS..."""

import json
import math
import random
import struct
import sys
from pathlib import Path


def main(path: str, seed: str, *tensors: str) -> None:
    header: dict[str, object] = {"__metadata__": {"file": path}}
    data = b""
    for tensor in tensors:
        name, size = tensor.split("=")
        shape = [int(length) for length in size.split("x")]
        rng = random.Random(seed + name)
        values = b"".join(struct.pack("<f", rng.random() - 0.5) for _ in range(math.prod(shape)))
        offsets = [len(data), len(data) + len(values)]
        header[name] = {"dtype": "F32", "shape": shape, "data_offsets": offsets}
        data += values
    text = json.dumps(header).encode()
    Path(path).write_bytes(struct.pack("<Q", len(text)) + text + data)


if __name__ == "__main__":
    main(*sys.argv[1:])
