"""Any of Weka's classifiers and regressors, behind the interface that every engine shares."""

from collections.abc import Iterable, Iterator

from arfftools.bridge import classifiers
from arfftools.core.learning import Fold, Learner
from arfftools.core.progress import job
from arfftools.core.refused_columns import naming_columns
from arfftools.core.scheme import Scheme
from arfftools.core.table import Table
from arfftools.formats.frames import fits_frames
from arfftools.learners.base import FittedModel
from arfftools.learners.weka_graph import Outline, outline_of
from arfftools_native.arrays import Floats


class WekaModel(FittedModel):
    """`content` is the fitted classifier as Weka serialises it, so the model outlives any worker."""

    def __init__(self, header: Table, scheme: str, content: bytes) -> None:
        super().__init__(header, scheme, "weka")
        self.content = content

    def describe(self) -> str:
        return classifiers.model_text(self.content)

    def outline(self) -> Outline | None:
        """Each node's parent, label and incoming branch, root first. None if the model is not a tree."""
        graph = classifiers.tree_graph(self.content)
        return None if graph is None else outline_of(graph)

    def _distribution(self, table: Table) -> Floats:
        return classifiers.distributions(self.content, table)


class WekaLearner(Learner):
    """Making one starts no Java: the name and options are checked at the first fit."""

    def __init__(self, scheme: Scheme) -> None:
        super().__init__(str(scheme), "weka")
        self._scheme = scheme

    @fits_frames(labelled=True)
    def fit(self, table: Table) -> WekaModel:
        with job(f"Fitting {self._scheme.short_name} in Weka"), naming_columns(table):
            return WekaModel(table.header(), self.scheme, classifiers.fit_classifier(self._scheme, table))

    def fold_distributions(self, table: Table, folds: Iterable[Fold]) -> Iterator[Floats]:
        with naming_columns(table):
            yield from classifiers.fold_distributions(self._scheme, table, list(folds))
