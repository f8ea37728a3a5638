"""Usage: SKIRMISH=PROGRAM schemas_test.py
Each kind of object in a scenario or lineup has the same keys in its schema as in the loader."""

import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

from pages import ROOT, Wrong, test_each

KEYS_TO_A_FILE = 10  # few enough that `check` reports them all

# A scenario around one object, and where the schema describes that object.
PLACES = {
    "scenario": ("@", ""),
    "squad": ('{"red": @}', "definitions.squad"),
    "neutral": ('{"neutral": @}', "properties.neutral"),
    "agent": ('{"red": {"agents": [@]}}', "definitions.agent"),
    "type": ('{"types": {"tank": @}}', "definitions.type"),
    "recipe": ('{"map": @}', "definitions.recipe"),
    "objective": ('{"objective": @}', "definitions.objective"),
    "door": ('{"doors": [@]}', "definitions.door"),
    "prop": ('{"props": [@]}', "definitions.prop"),
    "touch": ('{"props": [{"at": [1, 1], "touch": @}]}', "definitions.touch"),
    "expire": ('{"props": [{"at": [1, 1], "expire": @}]}', "definitions.prop.properties.expire"),
    "ability": ('{"abilities": {"a": @}}', "definitions.ability"),
    "boost": ('{"abilities": {"a": {"boost": @}}}', "definitions.ability.properties.boost"),
    "trigger": ('{"triggers": [@]}', "definitions.trigger"),
    "entry": ('{"red": {"ai": {"default": @}}}', "definitions.entry.anyOf.1"),
    "switch": ('{"red": {"ai": {"switches": [@]}}}', "definitions.switch"),
}
SCHEMA = json.loads((ROOT / "analysis/reference/schemas/scenario.json").read_text())
# Any object may have the first two; the others decide what kind a file is, or that it is Tiled's.
APART = {"note", "$schema", "extends", "suite", "method", "do", "use", "tiledversion", "tilesets"}


def schema_keys(path: str) -> set[str]:
    shape = SCHEMA
    for step in filter(None, path.split(".")):
        shape = shape[int(step) if step.isdigit() else step]
    return set(shape["properties"]) - APART


def candidates() -> list[str]:
    """A hint lists only so many keys, so every word that could be one is tried."""
    files = [
        *ROOT.glob("sim/load/*/*.c"),
        *ROOT.glob("game/match/lineup/*.c"),
        ROOT / "sim/world/stats.h",
    ]
    words = re.findall(r'(?:"|FIELD\(|X\()([a-z_]+)[",]', "".join(map(Path.read_text, files)))
    return sorted(set(words).union(*(schema_keys(path) for _, path in PLACES.values())) - APART)


def loader_keys(frame: str, given: dict[str, str]) -> set[str]:
    words, files = candidates(), []
    for start in range(0, len(words), KEYS_TO_A_FILE):
        keys = dict.fromkeys(words[start : start + KEYS_TO_A_FILE]) | given
        scenario = json.loads(frame.replace("@", json.dumps(keys))) | {"extends": "duel"}
        files.append(Path(f"{start}.json"))
        files[-1].write_text(json.dumps(scenario))
    errors = subprocess.run([os.environ["SKIRMISH"], "check", *files], capture_output=True).stderr
    return set(words) - set(
        re.findall(r"(\w+): (?:unknown key|types and lineups .*can't place)", errors.decode())
    )


def test_keys(name: str) -> None:
    frame, path = PLACES[name]
    # Each objective takes only some of the keys.
    kinds = SCHEMA["definitions"]["objective"]["properties"]["type"]["enum"]
    givens = [{"type": kind} for kind in kinds] if name == "objective" else [{}]
    in_loader = set().union(*(loader_keys(frame, given) for given in givens))
    in_schema = schema_keys(path)
    if in_loader != in_schema:
        raise Wrong(f"only in the loader or only in shapes.json: {sorted(in_loader ^ in_schema)}")


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    test_each(PLACES, test_keys)
