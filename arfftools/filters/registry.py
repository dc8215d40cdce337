"""From a filter's name and options to the engine that runs it."""

import importlib
from collections.abc import Mapping
from typing import Any

from arfftools.bridge.catalogue import best_match
from arfftools.core.errors import UsageError, suggestion
from arfftools.core.learning import Engine
from arfftools.core.scheme import NotNativeError, Scheme
from arfftools.core.table import Table
from arfftools.filters.base import Filter, FittedFilter, Learned

# Weka's name for each native filter, and our module and class. A module loads only when it is needed.
NATIVE_FILTERS = {
    "weka.filters.unsupervised.attribute.Remove": "remove.Remove",
    "weka.filters.unsupervised.attribute.ReplaceMissingValues": "missing.ReplaceMissingValues",
    "weka.filters.unsupervised.attribute.Normalize": "scaling.Normalize",
    "weka.filters.unsupervised.attribute.Standardize": "scaling.Standardize",
    "weka.filters.unsupervised.attribute.Discretize": "discretize.Discretize",
    "weka.filters.supervised.attribute.Discretize": "discretize.SupervisedDiscretize",
    "weka.filters.unsupervised.attribute.NominalToBinary": "indicators.NominalToBinary",
    "weka.filters.unsupervised.attribute.NumericToNominal": "to_nominal.NumericToNominal",
    "weka.filters.unsupervised.attribute.StringToNominal": "to_nominal.StringToNominal",
    "weka.filters.unsupervised.attribute.PrincipalComponents": "principal_components.PrincipalComponents",
    "weka.filters.unsupervised.instance.Randomize": "sampling.Randomize",
    "weka.filters.unsupervised.instance.Resample": "sampling.Resample",
    "weka.filters.supervised.instance.Resample": "sampling.SupervisedResample",
}


def make_filter(text: str, *, engine: Engine | None = None) -> Filter:
    """A filter from Weka's name and options, such as "Remove -R 1-3" or "supervised.Discretize".

    By default it is native where we have the filter with those options, and otherwise Weka's own.
    """
    if engine not in (None, "native", "weka"):
        raise UsageError(f"filters run on the native or weka engine, not {engine!r}")
    scheme = Scheme.parse(text)
    if engine != "weka":
        try:
            return _native_filter(scheme)
        except NotNativeError:
            if engine == "native":
                raise
    from arfftools.filters.weka_engine import WekaFilter

    return WekaFilter(scheme)


def restore_filter(fields: Mapping[str, Any], arrays: Learned, header: Table) -> FittedFilter:
    """The fitted filter with this `state()` and `header`. Its `output` has the attributes but no rows."""
    made = make_filter(fields["scheme"], engine=fields["engine"])
    learned = made.vetted(arrays)
    return FittedFilter(made, header, learned, made.transform(header, learned))


def _native_filter(scheme: Scheme) -> Filter:
    if (full_name := best_match(scheme.name, NATIVE_FILTERS)) is None:
        names = [name.rpartition(".")[2] for name in NATIVE_FILTERS]
        close = None if scheme.short_name in names else suggestion(scheme.short_name, names)
        raise NotNativeError(f"there is no native filter {scheme.name}", hint=close or "use --engine weka")
    module, _, name = NATIVE_FILTERS[full_name].partition(".")
    made: Filter = getattr(importlib.import_module(f"arfftools.filters.{module}"), name)(scheme)
    return made
