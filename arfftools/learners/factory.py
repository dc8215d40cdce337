"""From a classifier's name and options to a learner."""

from arfftools.core.fitted import Engine
from arfftools.core.learning import Learner
from arfftools.core.scheme import CLASSIFIER, Scheme
from arfftools.schemes.engines import choose


def learner(scheme: str | Scheme, engine: Engine | None = None) -> Learner:
    """A classifier or regressor, ready to be fitted.

    Parameters
    ----------
    scheme
        Weka's name and options, such as "J48 -C 0.25" or "Bagging -W J48 -- -U".
    engine
        "native", "weka" or "sklearn". By default it is native where that has the scheme with those options,
        and otherwise Weka's own.

    Returns
    -------
    Learner
        Its `fit(table)` gives a `Model`.

    Examples
    --------
    >>> model = arfftools.learner("J48 -C 0.1").fit(iris)
    >>> model.distribution(iris).shape
    (150, 3)
    """
    if engine == "sklearn":
        from arfftools.learners.sklearn_engine import SklearnLearner

        return SklearnLearner(Scheme.parse(scheme) if isinstance(scheme, str) else scheme)
    made: Learner = choose(CLASSIFIER, scheme, engine)
    return made
