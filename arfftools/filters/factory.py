"""From a filter's name and options to a filter."""

from arfftools.core.fitted import Engine
from arfftools.core.scheme import FILTER
from arfftools.filters.base import Filter
from arfftools.schemes.engines import choose


def make_filter(text: str, *, engine: Engine | None = None) -> Filter:
    """One of Weka's filters, ready to be fitted.

    Parameters
    ----------
    text
        Weka's name and options, such as "Remove -R 1-3" or "supervised.Discretize".
    engine
        "native" or "weka". By default it is native where that has the filter with those options.

    Returns
    -------
    Filter
        Its `fit(train)` gives a fitted filter, whose `output` is the filtered training data and whose
        `apply(test)` filters other rows in the same way.

    Examples
    --------
    >>> arfftools.make_filter("Remove -R 1-3").fit(iris).output.names
    ['petal_width', 'species']
    """
    made: Filter = choose(FILTER, text, engine)
    return made
