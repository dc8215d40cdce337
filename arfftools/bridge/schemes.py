"""Making a Weka object from a scheme, inside the worker."""

import functools
from collections.abc import Mapping, Sequence
from itertools import pairwise, takewhile
from pathlib import Path

from arfftools.bridge.catalogue import add_on_hint, class_names
from arfftools.bridge.java import JavaObject, java, java_reason, java_strings
from arfftools.bridge.worker import in_worker
from arfftools.core.atomic import refuse_folder
from arfftools.core.errors import DataError, UsageError, suggestion
from arfftools.core.scheme import KINDS, MAX_NESTING, Kind, Scheme, best_match


def make(scheme: Scheme, kind: Kind) -> JavaObject:
    """A new Weka object with its options set. An option that it does not take is refused."""
    name = _full_name(scheme.name, kind)
    made = java(name)()
    options = java_strings(_with_full_names(scheme.options, _class_options(name), depth=0))
    _refuse_what_would_do_nothing(list(map(str, options)))
    try:
        if isinstance(made, java("weka.core.OptionHandler")):
            made.setOptions(options)
        java("weka.core.Utils").checkForRemainingOptions(options)
    except java("java.lang.Exception") as error:
        raise UsageError(f"{scheme}: {java_reason(error)}", hint=_options_hint(made)) from None
    return made


def scheme_of(made: JavaObject) -> Scheme:
    """A Weka object's full name and all of its options, defaults included."""
    options = made.getOptions() if isinstance(made, java("weka.core.OptionHandler")) else ()
    # Some classes pad the list with empty words, but one that follows an option is that option's value.
    words = (word for before, word in pairwise(["", *options]) if word or before[:1] == "-")
    return Scheme(made.getClass().getName(), tuple(words))


@in_worker
def spelled_out(scheme: Scheme, kind: Kind) -> Scheme:
    """Check a scheme, and return it as Weka's own command line would take it."""
    return scheme_of(make(scheme, kind))


@in_worker
def scheme_names(kind: Kind) -> list[str]:
    """The full name of every scheme of a kind."""
    return [name for name in class_names(kind.package) if _can_make(name, kind.base)]


def _refuse_what_would_do_nothing(options: Sequence[str]) -> None:
    """Weka goes on in silence without a stemmer that it lacks, or stop words that it cannot find."""
    for before, word in pairwise(["", *options]):
        if before == "-stopwords" and not Path(word).is_file():
            refuse_folder(word, "cannot read stop words")
            raise DataError("there is no such stop-word file", where=word)
        if word.startswith("weka."):
            nested = Scheme.parse(word)
            if nested.short_name == "SnowballStemmer" and not java(nested.name)().isPresent():
                raise UsageError(
                    "Weka's SnowballStemmer changes no word without its add-on",
                    hint="only the native StringToWordVector stems with it; Weka has LovinsStemmer",
                )
            _refuse_what_would_do_nothing(nested.options)


def _full_name(name: str, kind: Kind) -> str:
    if found := _find(name, kind):
        return found
    for other in KINDS:
        if _find(name, other):
            raise UsageError(f"{name} is not among Weka's {kind.noun}s: it is one of its {other.noun}s")
    simple_names = [known.rpartition(".")[2] for known in scheme_names(kind)]
    raise UsageError(
        f"Weka has no {kind.noun} named {name!r}",
        hint=add_on_hint(name)
        or suggestion(name.rpartition(".")[2], simple_names)
        or "`arfftools doctor --schemes` lists them",
    )


@functools.cache
def _find(name: str, kind: Kind) -> str | None:
    ending = f".{name.rpartition('.')[2]}"
    namesakes = [known for known in class_names(kind.package) if known.endswith(ending)]
    return best_match(name, [known for known in namesakes if _can_make(known, kind.base)])


def _can_make(name: str, base: str) -> bool:
    loader = java("java.lang.ClassLoader").getSystemClassLoader()
    try:
        found = java("java.lang.Class").forName(name, False, loader)
        found.getConstructor()
    except (java("java.lang.NoSuchMethodException"), java("java.lang.LinkageError")):
        return False
    is_abstract = java("java.lang.reflect.Modifier").isAbstract(found.getModifiers())
    return bool(java(base).class_.isAssignableFrom(found)) and not is_abstract


@functools.cache
def _class_options(name: str) -> dict[str, Kind]:
    """The options of a class that name another class, known by their defaults, and the kind of each."""
    defaults = scheme_of(java(name)()).options
    if "--" in defaults and not name.endswith(".BayesNet"):  # BayesNet has options of its own after `--`.
        defaults = defaults[: defaults.index("--")]
    found = {}
    for flag, value in pairwise(defaults):
        if value.startswith("weka."):
            default = value.split()[0]
            package = ".".join(default.split(".")[:2])
            kinds = (kind for kind in KINDS[:3] if _can_make(default, kind.base))
            found[flag] = next(kinds, Kind("class", package, "java.lang.Object"))
    return found


def _with_full_names(options: Sequence[str], class_options: Mapping[str, Kind], *, depth: int) -> list[str]:
    """Expand short names where a class is expected, as in `-W J48` or `-F "Remove -R 1"`."""
    if depth > MAX_NESTING:
        raise UsageError(f"schemes are nested more than {MAX_NESTING} deep")
    words, inherited = list(options), dict(class_options)
    for position, word in enumerate(options):
        if word == "--":  # The rest belongs to the class that was named before.
            return [
                *words[: position + 1],
                *_with_full_names(words[position + 1 :], inherited, depth=depth + 1),
            ]
        if position and (kind := class_options.get(options[position - 1])) and word.strip()[:1] not in "-":
            nested = Scheme.parse(word)
            name = _full_name(nested.name, kind)
            nested_options = _with_full_names(nested.options, _class_options(name), depth=depth + 1)
            words[position] = str(Scheme(name, tuple(nested_options)))
            if options[position - 1] == "-W":
                inherited = _class_options(name)
    return words


def _options_hint(made: JavaObject) -> str | None:
    if not isinstance(made, java("weka.core.OptionHandler")):
        return "it takes no options"
    listed = java("java.util.Collections").list(made.listOptions())
    synopses = [option.synopsis().strip() for option in listed]
    own = list(takewhile(lambda synopsis: synopsis.startswith("-"), synopses))  # A heading starts the rest.
    flags = " ".join(dict.fromkeys(synopsis.split()[0] for synopsis in own))
    return f"its options are {flags}" + (
        "; those of the -W scheme go after --" if "-W" in flags and own != synopses else ""
    )
