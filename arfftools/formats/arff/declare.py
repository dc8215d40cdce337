"""Writing a header."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from arfftools.core.errors import DataError, note
from arfftools.core.table import Attribute, Table
from arfftools_native.arrays import Floats
from arfftools_native.text.format_rows import quoted
from arfftools_native.text.pool import pool_of, texts_of


def writable_attributes(attributes: Sequence[Attribute], tables: Sequence[Table]) -> tuple[Attribute, ...]:
    """Attributes that Weka accepts, with date patterns that lose nothing of the values in `tables`."""
    if not attributes:
        raise DataError("a table without attributes cannot be written")
    _refuse_repeats([attribute.name for attribute in attributes], "two attributes are named {!r}")
    for labels in {attribute.labels for attribute in attributes if attribute.type == "nominal"}:
        _refuse_repeats(labels, "a nominal attribute has the label {!r} twice")
    written = list(attributes)
    for index, attribute in enumerate(attributes):
        if attribute.type == "date":
            values = np.concatenate([np.empty(0), *(table.column(index) for table in tables)])
            written[index] = _with_lossless_pattern(attribute, values)
        elif attribute.type == "relational":
            bags = [bag for table in tables for bag in table.attributes[index].bags]
            if any(len(bag.attributes) != len(attribute.inner) for bag in bags):
                raise DataError(f"a bag of {attribute.name!r} does not have its inner attributes")
            written[index] = replace(attribute, inner=writable_attributes(attribute.inner, bags))
    return tuple(written)


def declarations(relation: str, comments: Iterable[str], attributes: Sequence[Attribute]) -> str:
    """Everything up to the first row."""
    remarks = [f"%{line}" for comment in comments for line in re.split(r"\r\n?|\n", comment)]
    lines = [*remarks, f"@relation {_names([relation])[0]}", "", *_attribute_lines(attributes, ""), ""]
    return "\n".join([*lines, "@data", ""])


def tokens_for(texts: Sequence[str]) -> list[str]:
    """Each text as it is written, in quotes if it needs them."""
    return texts_of(quoted(pool_of(texts)))


def _attribute_lines(attributes: Sequence[Attribute], indent: str) -> Iterator[str]:
    lists = dict.fromkeys((attribute.labels for attribute in attributes if attribute.type == "nominal"), "")
    tokens = iter(tokens_for([label for labels in lists for label in labels]))
    for labels in lists:
        lists[labels] = "{" + ",".join(itertools.islice(tokens, len(labels))) + "}"
    for attribute, name in zip(attributes, _names([a.name for a in attributes]), strict=True):
        kind = lists[attribute.labels] if attribute.type == "nominal" else attribute.type
        if attribute.type == "date":
            kind += f" {_names([attribute.date_format])[0]}"
        if attribute.weight != 1:
            kind += f" {{{float(attribute.weight)!r}}}".replace("inf", "Infinity")
        yield f"{indent}@attribute {name} {kind}"
        if attribute.type == "relational":
            yield from _attribute_lines(attribute.inner, indent + "  ")
            yield f"{indent}@end {name}"


def _names(names: Sequence[str]) -> list[str]:
    """Tokens without escapes where quotes alone will do, since liac-arff leaves escapes in names."""
    tokens = tokens_for(names)
    for index in [index for index, token in enumerate(tokens) if "\\" in token]:
        name = names[index]
        if name.isprintable() and "\\" not in name and not ("'" in name and '"' in name):
            tokens[index] = f'"{name}"' if "'" in name else f"'{name}'"
    return tokens


def _with_lossless_pattern(attribute: Attribute, values: Floats) -> Attribute:
    from arfftools.formats.dates import lossless_pattern

    pattern = lossless_pattern(attribute.date_format, values)
    if pattern != attribute.date_format:
        note(f"dates of {attribute.name!r} are written as {pattern}, so that every reader takes them alike")
    return replace(attribute, date_format=pattern)


def _refuse_repeats(texts: Sequence[str], message: str) -> None:
    if len(set(texts)) < len(texts):
        raise DataError(message.format(Counter(texts).most_common(1)[0][0]), hint="Weka needs them to differ")
