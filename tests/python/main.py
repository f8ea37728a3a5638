"""Usage: main.py [WORD]
Runs the test functions of the files beside this, each in an empty folder, and prints TAP."""

import importlib
import os
import sys
import tempfile
import textwrap
import traceback
from pathlib import Path

modules = [importlib.import_module(file.stem) for file in Path(__file__).parent.glob("*_test.py")]
tests = sorted(
    (f"{module.__name__}: {name}", test)
    for module in modules
    for name, test in vars(module).items()
    if name.startswith("test_") and "".join(sys.argv[1:]) in name
)
failed = False
for number, (name, test) in enumerate(tests, 1):
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        try:
            test()
            print(f"ok {number} {name}", flush=True)
        except Exception:
            print(f"not ok {number} {name}\n{textwrap.indent(traceback.format_exc(), '# ')}")
            failed = True
sys.exit(failed)
