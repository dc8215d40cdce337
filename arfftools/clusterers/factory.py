"""From a clusterer's name and options to a clusterer."""

from arfftools.bridge.catalogue import class_names
from arfftools.core.clustering import Clusterer
from arfftools.core.fitted import Engine
from arfftools.core.scheme import CLUSTERER, Scheme, best_match
from arfftools.schemes.engines import choose


def clusterer(scheme: str, *, engine: Engine | None = None) -> Clusterer:
    """One of Weka's clusterers, ready to be fitted.

    Parameters
    ----------
    scheme
        Weka's name and options, such as "SimpleKMeans -N 4" or "EM".
    engine
        "native" or "weka". By default it is native where that has the scheme with those options.

    Returns
    -------
    Clusterer
        Its `fit(table)` clusters on every attribute, and gives a `Clustering`.

    Examples
    --------
    >>> arfftools.clusterer("SimpleKMeans -N 3").fit(iris.without(["species"])).sizes.tolist()
    [61, 50, 39]
    """
    made: Clusterer = choose(CLUSTERER, scheme, engine)
    return made


def is_clusterer(scheme: str) -> bool:
    """Whether a scheme's name is that of one of Weka's clusterers."""
    return best_match(Scheme.parse(scheme).name, class_names(CLUSTERER.package)) is not None
