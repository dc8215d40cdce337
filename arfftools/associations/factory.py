"""From an associator's name and options to an associator."""

from arfftools.associations.rules import Associator
from arfftools.core.fitted import Engine
from arfftools.core.scheme import ASSOCIATOR
from arfftools.schemes.engines import choose


def associator(scheme: str = "Apriori", *, engine: Engine | None = None) -> Associator:
    """One of Weka's finders of association rules, ready to be fitted.

    Parameters
    ----------
    scheme
        Weka's name and options, such as "Apriori -N 20 -C 0.8" or "FPGrowth".
    engine
        "native" or "weka". By default it is native where that has the scheme with those options.

    Returns
    -------
    Associator
        Its `fit(table)` gives `Associations`.

    Examples
    --------
    >>> len(arfftools.associator("Apriori -N 3").fit(arfftools.sample("baskets")).rules)
    3
    """
    made: Associator = choose(ASSOCIATOR, scheme, engine)
    return made
