"""Usage: links_test.py [PAGE]...
Each link and picture leads to a file and a heading, and each source file that is named exists."""

import re
import sys
from pathlib import Path

from pages import PAGES, ROOT, SPAN, Wrong, code_in, test_each, without_blocks

CONTENTS = ROOT / "docs/README.md"
LINK = re.compile(r'(?:\]\(|src=")([^)"#]*)(?:#([^)"]*))?')
SOURCE = re.compile(
    r"(sim|ai|game|lab|analysis|web|cli|tests|scenarios|examples|cluster|\.ci)/[a-z_./*-]*"
)


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", without_blocks(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page: Path) -> list[tuple[Path, str]]:
    found = LINK.findall(SPAN.sub("", without_blocks(page)))
    found = [(path, anchor) for path, anchor in found if not path.startswith("https://")]
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


def test_links(page: Path) -> None:
    faults = []
    for target, anchor in links(page):
        if not target.exists():
            faults.append(f"no file {target}")
        elif anchor and anchor not in anchors(target):
            faults.append(f"no heading #{anchor} in {target.name}")
    for code in code_in(page):
        if SOURCE.fullmatch(code.text) and not any(ROOT.glob(code.text)):
            faults.append(f"line {code.line}: no file {code.text}")
    if page == CONTENTS:
        listed = {page, *(target for target, _ in links(page))}
        faults += [f"no link to {other.name}" for other in PAGES[1:] if other not in listed]
    if faults:
        raise Wrong("\n".join(faults))


test_each([Path(name).resolve() for name in sys.argv[1:]] or PAGES, test_links)
