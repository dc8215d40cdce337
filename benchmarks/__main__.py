"""Run the suites and print their tables as Markdown."""

import argparse
import importlib
import os
import pkgutil
import tempfile
from pathlib import Path

from benchmarks import suites
from benchmarks.harness import Bench
from benchmarks.tables import suite_tables


def main() -> None:
    known = [module.name for module in pkgutil.iter_modules(suites.__path__)]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"all by default: {', '.join(known)}")
    parser.add_argument("--data", type=Path, default=os.environ.get("ARFFTOOLS_DATA"), help="public data")
    parser.add_argument("--opencv4", type=Path, help="a Python that has opencv-contrib-python-headless<5")
    options = parser.parse_args()
    if options.data is None:
        parser.error("give --data, or set ARFFTOOLS_DATA")
    if unknown := set(options.suites) - set(known):
        parser.error(f"no such suite: {', '.join(sorted(unknown))}")
    for name in options.suites or known:
        suite = importlib.import_module(f"{suites.__name__}.{name}")
        with tempfile.TemporaryDirectory() as scratch:
            results = list(suite.run(Bench(options.data.resolve(), Path(scratch), options.opencv4)))
        print(f"## {name}\n\n{suite.__doc__.strip()}\n\n{suite_tables(results)}\n", flush=True)


main()
