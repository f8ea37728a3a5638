"""The C library and the program, as the package ships them."""

import json
import os
import re
import subprocess
from pathlib import Path
from typing import Any, NoReturn

import cffi

NATIVE = Path(__file__).parent / "_native"
PROGRAM = NATIVE / "bin/skirmish"
HEADERS = NATIVE / "share/skirmish/include/skirmish"


class SkirmishError(RuntimeError):
    """A failure that is not a bad argument; those raise ValueError or TypeError."""


def _declarations() -> str:
    """The library's own headers, so that no struct is written down a second time."""
    base, batch = ((HEADERS / name).read_text() for name in ("base.h", "batch.h"))
    errors = re.findall(r"typedef \w+ \{[^{}]*\} SkError(?:Kind)?;", base)
    calls = batch.partition("SK_BEGIN_API")[2].partition("SK_END_API")[0]
    return "\n".join([*errors, "const char *sk_version(void);", calls])


ffi: Any = cffi.FFI()
ffi.cdef(_declarations())
lib = ffi.dlopen(str(NATIVE / "lib/libskirmish.so"))


def text_of(pointer: Any) -> str:
    return os.fsdecode(ffi.string(pointer))


def version() -> str:
    return text_of(lib.sk_version())


def fail(kind: int, message: str) -> NoReturn:
    raise (ValueError if kind == lib.SK_BAD_INPUT else SkirmishError)(message.strip())


def command(*arguments: object) -> Any:
    """Runs the `skirmish` program with these arguments, and gives its JSON result."""
    line = [str(PROGRAM), *map(str, arguments), "--json", "--quiet"]
    done = subprocess.run(line, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode != 0:
        fail(done.returncode, os.fsdecode(done.stderr) or f"status {done.returncode}")
    return json.loads(done.stdout)
