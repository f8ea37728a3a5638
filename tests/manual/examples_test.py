"""Usage: SKIRMISH=PROGRAM examples_test.py [--slow] [PAGE]...
Runs each page's code from top to bottom, in an empty folder.
docs/development/reliability.md has the rules."""

import functools
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import jsonschema
from pages import PAGES, ROOT, Code, Wrong, code_in, test_each

SLOW = "--slow" in sys.argv
BUILD = Path(os.environ["SKIRMISH"]).parent
os.environ["PATH"] = f"{BUILD}:{os.environ['PATH']}"

# How examples inside a sentence begin.
LINEUP = re.compile(r"'?(\w+:)?[\w-]+(,[\w.]+=|\(\w+=)")
NODE = re.compile(r'\{"(do|if|use|sequence|repeat)"')
EXPRESSION = re.compile(r"[a-z].* [<>]=? \w|(\w+\()*(nearest|count|lowest|highest)\(")

TOO_SLOW = re.compile(r"make demo|skirmish (bench|study)")
SEARCH = re.compile(r"skirmish (tune|draft|evolve)")
# What needs root, a cluster or a browser, and the file that runs it.
RUN_ELSEWHERE = {
    r"(sudo )?make (install|uninstall|deb)": "tests/checks/package",
    r"cluster/|export SBATCH": "tests/checks/cluster",
    r"skirmish studio": "tests/web/studio.test.js",
    r"cc .*pkg-config": "tests/cli/build/install.bats",
}


def shell(command: str, must_succeed: bool = True) -> str:
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    if done.returncode not in ([0] if must_succeed else [0, 2]):
        raise Wrong(f"{command}\nexits with {done.returncode}:\n{done.stdout}")
    return done.stdout


@functools.cache
def help_of(command: str) -> str:
    return shell(f"skirmish {command} --help")


@functools.cache
def make_targets() -> list[str]:
    rules = "".join(file.read_text() for file in [ROOT / "Makefile", *ROOT.glob("*/*.mk")])
    return " ".join(re.findall(r"^\.PHONY:(.*)", rules, re.M)).split()


def check_words(command: str) -> None:
    """All that can be asked of a command that isn't run: its names exist."""
    for name, rest in re.findall(r"skirmish ([a-z]+)([^|]*)", command):
        for option in re.findall(r"--[a-z-]+", rest):
            if f"  {option} " not in help_of(name):
                raise Wrong(f"{name} has no option {option}")
        help_of(name)
    for target in re.findall(r"make ([a-z][\w-]*)", command):
        if target not in make_targets():
            raise Wrong(f"make has no target {target}")


def has_placeholder(text: str) -> bool:
    unquoted = re.sub(r"'.*?'|\".*?\"|#.*", "", text)
    return bool(re.search(r"(?<![\w-])[A-Z]+\b|\.\.\.", unquoted))


def runnable(command: str) -> str | None:
    """The command as this test runs it; None if only its words can be checked."""
    check_words(command)
    for pattern, file in RUN_ELSEWHERE.items():
        if re.match(pattern, command):
            (ROOT / file).stat()
            return None
    if has_placeholder(command):
        return None
    if re.fullmatch(r"skirmish replay \d+", command):
        return f"echo q | script -qec '{command}' /dev/null"
    if TOO_SLOW.match(command):
        return command.replace("make ", f"make -s -C '{ROOT}' ") if SLOW else None
    if SEARCH.match(command) and not SLOW:
        return SEARCH.sub(r"\g<0> --dry-run", command)
    # Any other target is itself a check, or writes into the repository.
    return None if re.match(r"make($| [a-z&])", command) else command


def with_few_games(command: str) -> str:
    if "--expect" in command:
        return command
    command = re.sub(r"--games \d+", "--games 2", command)
    if "--games" in command:
        return command
    return re.sub(r"^skirmish (run|compare|rate|sweep)", r"\g<0> --games 2", command)


def run_commands(code: Code) -> None:
    for line in code.text.splitlines():
        if command := runnable(line):
            shell(with_few_games(command))


def run_in_some_scenario(commands: list[str]) -> None:
    """One of the commands must work, with $SCENARIO as the arena or another one of the page."""
    faults = []
    for scenario in ["arena", *sorted(Path().glob("scenario-*.json"))]:
        for command in commands:
            try:
                shell(command.replace("$SCENARIO", str(scenario)))
                return
            except Wrong as fault:
                faults.append(str(fault))
    raise Wrong(faults[0])


def check_node(*readings: object) -> None:
    write = [f"echo {shlex.quote(json.dumps(node))} >node.json" for node in readings]
    run_in_some_scenario([f"{step} && skirmish check $SCENARIO node.json" for step in write])


def check_expression(text: str) -> None:
    check_node({"if": text}, {"do": f"face({text})"}, {"do": text})


def run_span(code: Code) -> None:
    text = code.text
    if re.match(r"skirmish [a-z]+ [^-]|skirmish --|make ", text):
        run_commands(code)
    elif text.startswith("skirmish ") or has_placeholder(text):
        check_words(text)
    elif text.startswith("--set "):
        run_in_some_scenario([f"skirmish check $SCENARIO {text}"])
    elif LINEUP.match(text):
        lineup = shlex.quote(text.strip("'"))
        run_in_some_scenario([f"skirmish run $SCENARIO --red {lineup} --games 1 --db example.db"])
    elif NODE.match(text):
        check_node(json.loads(text))
    elif EXPRESSION.match(text):
        check_expression(text)


def run_console(code: Code) -> None:
    def steady(text: str) -> str:
        return " ".join(re.sub(code.detail, "", text).split())

    for step in re.split(r"^\$ ", code.text, flags=re.M)[1:]:
        line, *shown = step.splitlines()
        if command := runnable(line):
            output = shell(command, must_succeed=not shown)
            printed = map(steady, output.splitlines())
            for wanted in shown:
                if steady(wanted) not in printed:
                    raise Wrong(f"{line}\ndoesn't print:\n{wanted}\nbut:\n{output}")


def check_cleanly(file: str) -> str:
    """Gives the file's kind."""
    report = json.loads(shell(f"skirmish check {file} --json --quiet"))["files"][0]
    if report["warnings"]:
        raise Wrong("\n".join(report["warnings"]))
    return report["kind"]


def run_json(code: Code) -> None:
    example = Path("example.json")
    example.write_text(code.text)
    kind = check_cleanly(example.name)
    is_ai = kind in ("brain", "lineup")
    schema = ROOT / f"analysis/reference/schemas/{kind if is_ai else 'scenario'}.json"
    validator = jsonschema.Draft7Validator(json.loads(schema.read_text()))
    for error in validator.iter_errors(json.loads(code.text)):
        raise Wrong(f"{schema.name}: {error.message}")
    shell(f"skirmish run {'arena --red' if is_ai else ''} {example} --games 2 --db example.db")
    example.rename(f"{kind}-{code.line}.json")


def run_map(code: Code) -> None:
    Path("example.map").write_text(code.text)
    check_cleanly("example.map")


def run_expressions(code: Code) -> None:
    for line in code.text.splitlines():
        check_expression(line)


def run_sql(code: Code) -> None:
    Path("example.sql").write_text(code.text)
    if not re.search("[1-9]", shell("sqlite3 -bail results/skirmish.db <example.sql")):
        raise Wrong("the query finds nothing")


def run_c(code: Code) -> None:
    source = code.text
    if "main(" not in source:
        source = f"#include <skirmish.h>\n#include <stdio.h>\nint main(void) {{\n{source}}}\n"
    Path("example.c").write_text(source)
    shell(
        f"cc -std=c17 -Wall -Werror $CFLAGS -I'{ROOT}' -I'{ROOT}/include' example.c "
        f"'{BUILD}/product.a' -lcjson -lxxhash -lresolv -lm && ./a.out"
    )


def run_script(code: Code) -> None:
    Path("example").write_text(code.text)
    if SLOW:
        shell({"r": "Rscript", "python": sys.executable}[code.kind] + " example")


RUNNERS = {
    "span": run_span,
    "sh": run_commands,
    "console": run_console,
    "json": run_json,
    "map": run_map,
    "expression": run_expressions,
    "sql": run_sql,
    "c": run_c,
    "r": run_script,
    "python": run_script,
}


def run(code: Code, later: list[Code]) -> None:
    if code.detail and code.kind != "console":
        Path(code.detail).write_text(code.text)
        name = Path(code.detail).stem
        if not any(name in other.text for other in later if other.kind in ("sh", "console")):
            raise Wrong(f"no later command uses {code.detail}")
    elif code.kind in RUNNERS:
        RUNNERS[code.kind](code)
    else:
        raise Wrong(f"a block needs a file's name, or one of these languages: {' '.join(RUNNERS)}")


def test_examples(page: Path) -> None:
    codes = list(code_in(page))
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for index, code in enumerate(codes):
            try:
                run(code, codes[index + 1 :])
            except Wrong as fault:
                raise Wrong(f"line {code.line}: {fault}") from None


chosen = [Path(name).resolve() for name in sys.argv[1:] if name != "--slow"]
# The reference is generated, and has signatures in place of examples.
test_each(chosen or [page for page in PAGES if page.name != "tables.md"], test_examples)
