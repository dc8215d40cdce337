"""Reading version 1 of the classifier format, which named Python classes and nested parts by prefixes."""

from arfftools.core.fitted import Arrays, Fields, State
from arfftools.core.scheme import CLASSIFIER, FILTER, Kind, Scheme, best_match
from arfftools.core.table import Table
from arfftools.filters.base import FittedFilter
from arfftools.schemes.registry import NATIVE
from arfftools.schemes.storage import header_from_fields, restore


def migrated(fields: Fields, arrays: Arrays, prefix: str) -> State:
    """The state of a model that version 1 embedded under `prefix`."""
    header, own, scheme = header_from_fields(fields["header"]), _under(prefix, arrays), fields["scheme"]
    if fields["model"] == "WekaModel":
        return State("classifier in Weka", 1, header, arrays=own)
    if fields["model"] != "FilteredModel":
        return _native(CLASSIFIER, scheme, header, fields["state"], own)
    steps, reaching = [], header
    for position, saved in enumerate(fields["state"]["filters"]):
        learned = _under(f"filter{position}/", own)
        if saved["engine"] == "weka":
            steps.append(State("filter in Weka", 1, reaching, saved, learned))
        else:
            steps.append(_native(FILTER, saved["scheme"], reaching, {}, learned))
        reaching = restore(steps[-1], FittedFilter).output
    base = migrated(fields["state"]["base"], own, "base/")
    return State("filters and classifier", 1, header, children=[*steps, base])


def _native(kind: Kind, text: str, header: Table, fields: Fields, arrays: Arrays) -> State:
    scheme = Scheme.parse(text)
    tag = best_match(scheme.name, NATIVE[kind]) or scheme.name
    return State(tag, 1, header, {**fields, "scheme": text, "options": scheme.options}, arrays)


def _under(prefix: str, arrays: Arrays) -> Arrays:
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}
