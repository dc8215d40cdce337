"""Run the suites and print their tables as Markdown."""

import argparse
import compileall
import importlib
import multiprocessing
import os
import pkgutil
import re
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks import suites
from benchmarks.tables import suite_section


def main() -> None:
    known = [module.name for module in pkgutil.iter_modules(suites.__path__)]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"all by default: {', '.join(known)}")
    parser.add_argument("--data", type=Path, default=os.environ.get("ARFFTOOLS_DATA"), help="public data")
    parser.add_argument("--opencv4", type=Path, help="a Python that has opencv-contrib-python-headless<5")
    parser.add_argument(
        "--update", type=Path, metavar="PAGE", help="rewrite these suites' sections of a page"
    )
    options = parser.parse_args()
    if options.data is None:
        parser.error("give --data, or set ARFFTOOLS_DATA")
    if unknown := set(options.suites) - set(known):
        parser.error(f"no such suite: {', '.join(sorted(unknown))}")
    for package in ("arfftools", "arfftools_native", "arfftools_datasets"):
        # As pip does. Where Python may not write bytecode, every timed command would compile its source.
        compileall.compile_dir(importlib.import_module(package).__path__[0], quiet=1)
    for name in options.suites or known:
        # A process each, so that no suite's threads, JVM or memory weigh on the next.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            section = process.submit(suite_section, name, options.data.resolve(), options.opencv4).result()
        print(section, flush=True)
        if options.update:
            _replace_section(options.update, section)


def _replace_section(page: Path, section: str) -> None:
    introduction, *old = re.split(r"(?m)^(?=## )", page.read_text(encoding="utf-8"))
    by_heading = {text.partition("\n")[0]: text for text in (*old, section)}
    parts = [introduction, *(text for _, text in sorted(by_heading.items()))]
    page.write_text("\n\n".join(part.strip() for part in parts) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
