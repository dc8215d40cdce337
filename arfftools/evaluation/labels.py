"""Short names for schemes, to head columns and to stand in titles and legends."""

import re
from collections import Counter
from collections.abc import Sequence

from arfftools.core.scheme import Scheme

_LONGEST = 26
_PACKAGE = re.compile(r"\bweka\.(?:[a-z]\w*\.)+(?=[A-Z])")
_FLAG = re.compile(r"\s+(?=-[A-Za-z-])")


def short_labels(schemes: Sequence[str]) -> list[str]:
    """A short scheme is its own label. A long one keeps its name, and what tells it from its namesakes.

    Different schemes get different labels, and equal ones the same.
    """
    distinct = list(dict.fromkeys(schemes))
    texts = [_PACKAGE.sub("", " ".join(scheme.split())) for scheme in distinct]
    labels = [text if len(text) <= _LONGEST else _shortened(text, texts) for text in texts]
    by_scheme = dict(zip(distinct, numbered_apart(labels), strict=True))
    return [by_scheme[scheme] for scheme in schemes]


def numbered_apart(labels: Sequence[str]) -> list[str]:
    """Labels that repeat are numbered."""
    counts, taken, apart = Counter(labels), set(labels), []
    for label in labels:
        if counts[label] > 1:
            label = next(name for at in range(1, len(taken) + 2) if (name := f"{label} #{at}") not in taken)
            taken.add(label)
        apart.append(label)
    return apart


def _shortened(text: str, texts: Sequence[str]) -> str:
    name, own = text.split()[0], _options(text)
    namesakes = [set(_options(other)) for other in texts if other.split()[0] == name and other != text]
    if namesakes:
        telling = [option for option in own if not all(option in other for other in namesakes)]
    else:  # A wrapper is known by what it wraps.
        telling = [option for option in own if re.fullmatch(r"-W [A-Z]\w+", option)][:1]
    label = Scheme(name).short_name[: 2 * _LONGEST]
    for option in telling:
        if len(f"{label} {option}") > _LONGEST + 2:
            return f"{label} ..."
        label = f"{label} {option}"
    return label


def _options(text: str) -> list[str]:
    """Each flag with its value, those of nested schemes included."""
    return _FLAG.split(re.sub(r'[\\"]', "", text))[1:]
