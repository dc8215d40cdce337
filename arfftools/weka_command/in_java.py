"""A command line that Java runs, with the care for files that every other command takes.

No input is overwritten, outputs appear whole or not at all, and a model is vetted before Weka loads it.
"""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from arfftools.bridge.named_files import guard_named_files
from arfftools.bridge.program import run_program
from arfftools.bridge.settings import Settings
from arfftools.core.atomic import atomic_output, check_writable, open_input, refuse_folder
from arfftools.core.errors import DataError, UsageError
from arfftools.core.overwriting import check_outputs, protect
from arfftools.core.scheme import Scheme
from arfftools.weka_command.arguments import Arguments

# For each of Weka's packages, the options that name files to read, and those that name files to write.
_FILE_OPTIONS = {
    "weka.associations.": ("-t", ""),
    "weka.attributeSelection.": ("-i", ""),
    "weka.classifiers.": ("-t -T -l -m", "-d -threshold-file"),
    "weka.clusterers.": ("-t -T -l", "-d -g"),
    "weka.core.converters.": ("-i", "-o"),
    "weka.filters.": ("-i -r", "-o -s"),
}


def run_in_java(arguments: Arguments, settings: Settings) -> Iterator[str]:
    name, words = arguments.class_name, arguments.words
    reads, writes = next(
        (flags for start, flags in _FILE_OPTIONS.items() if name.startswith(start)), ("", "")
    )
    inputs, outputs = _files(arguments, reads), _files(arguments, writes)
    if arguments.place("-xml") is not None:
        raise UsageError(
            "options in XML can make Weka run any code, so -xml is refused", hint="write them out"
        )
    for place in inputs.values():
        if not (words[place].startswith("[") or Path(words[place]).exists()):  # Costs may be written inline.
            raise DataError("cannot read: No such file or directory", where=words[place])
        refuse_folder(words[place], "cannot read")
    protect(0)  # Weka may read its standard input, which the shell may have connected to a file.
    others = tuple(word for place, word in enumerate(words) if place not in outputs.values())
    guard_named_files(Scheme(name, others), [words[place] for place in outputs.values()])
    targets = [Path(words[place]) for place in outputs.values()]
    for target in targets:
        check_writable(target)
    with tempfile.TemporaryDirectory() as scratch:
        if "-l" in inputs:
            words[inputs["-l"]] = _vetted_copy(words[inputs["-l"]], Path(scratch))
        drafts = [Path(scratch, flag) for flag in outputs]
        for place, draft, target in zip(outputs.values(), drafts, targets, strict=True):
            draft.mkdir()
            words[place] = str(draft / target.name)
        yield from run_program(name, words, settings)
        # A saver may add an ending, or write a second file beside the first.
        made = {
            target.with_name(file.name): file
            for draft, target in zip(drafts, targets, strict=True)
            for file in draft.iterdir()
        }
        check_outputs(made)
        for target, file in made.items():
            with file.open("rb") as content, atomic_output(target) as stream:
                shutil.copyfileobj(content, stream)


def _files(arguments: Arguments, flags: str) -> dict[str, int]:
    """The place of the word after each of these flags that is given."""
    places = {flag: arguments.place(flag) for flag in flags.split()}
    return {flag: at + 1 for flag, at in places.items() if at is not None and at + 1 < len(arguments.words)}


def _vetted_copy(path: str, folder: Path) -> str:
    from arfftools.bridge.serialization import vetted
    from arfftools.learners.weka_files import is_weka_model, model_bytes

    open_input(path).close()
    if not is_weka_model(path):
        raise DataError(
            "-l takes a model that Weka saved with -d or from the Explorer, and this is none",
            hint="for a model that arfftools saved, use: arfftools classify -l MODEL -T TEST",
            where=path,
        )
    copy = folder / "vetted.model"
    try:
        copy.write_bytes(vetted(model_bytes(path)))
    except DataError as error:
        raise DataError(error.message, hint=error.hint, where=path) from None
    return str(copy)
