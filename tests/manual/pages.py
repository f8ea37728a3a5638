"""Reads the manual's Markdown, and reports tests as TAP."""

import re
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

Subject = TypeVar("Subject")

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]

BLOCK = re.compile(
    r"^```(?P<kind>\w*) ?(?P<detail>.*)\n(?P<fenced>(?s:.*?))^```$"
    r"|(?<=\n\n)(?P<indented>(?:    .*\n)+)",
    re.M,
)
SPAN = re.compile(r"`(?P<span>[^`]+)`")


class Wrong(Exception):
    """The page says something that isn't so."""


@dataclass
class Code:
    line: int
    kind: str  # the fence's language; "sh" if indented, and "span" inside a sentence
    detail: str  # what follows the language
    text: str


def code_in(page: Path) -> Iterator[Code]:
    text = page.read_text()
    for found in re.finditer(f"{BLOCK.pattern}|{SPAN.pattern}", text, re.M):
        line = text.count("\n", 0, found.start()) + 1
        if found["span"]:
            yield Code(line, "span", "", found["span"].replace("\n", " "))
        elif found["indented"]:
            yield Code(line, "sh", "", textwrap.dedent(found["indented"]))
        else:
            yield Code(line, found["kind"], found["detail"], found["fenced"])


def without_blocks(page: Path) -> str:
    return BLOCK.sub("", page.read_text())


def test_each(subjects: Iterable[Subject], test: Callable[[Subject], None]) -> None:
    failed = False
    for number, subject in enumerate(subjects, 1):
        try:
            test(subject)
            print(f"ok {number} {subject}", flush=True)
        except Wrong as fault:
            print(f"not ok {number} {subject}\n{textwrap.indent(str(fault), '# ')}", flush=True)
            failed = True
    sys.exit(failed)
