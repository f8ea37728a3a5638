#!/usr/bin/env python3
"""Plays Skirmish over JSON lines; docs/api/programs.md has the protocol."""

import json
import sys
from typing import TypedDict


class Known(TypedDict):
    name: str
    enemy: bool
    how: str
    health: float


class Agent(TypedDict):
    name: str
    ammo: float
    knows: list[Known]


def order(agent: Agent) -> str:
    seen = [other for other in agent["knows"] if other["enemy"] and other["how"] == "seen"]
    if not seen or agent["ammo"] == 0:
        return "patrol(objective, base)"
    weakest = min(seen, key=lambda other: other["health"])
    return f"attack({weakest['name']})"


def main() -> None:
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "hello":
            print(json.dumps({"text": False, "menu": False}), flush=True)
        elif message["type"] == "decide":
            orders = {agent["name"]: order(agent) for agent in message["agents"]}
            print(json.dumps({"game": message["game"], "orders": orders}), flush=True)


if __name__ == "__main__":
    main()
