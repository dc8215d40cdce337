"""The native twin of Weka's J48."""

from arfftools.core.errors import DataError, UsageError, note
from arfftools.core.scheme import Options
from arfftools.core.table import Table
from arfftools.learners.native import Fitter, NativeLearner
from arfftools.learners.trees.tree_model import TreeModel
from arfftools_native.arrays import Indices
from arfftools_native.sample import Sample
from arfftools_native.trees.c45 import C45, C45Settings

_DEFAULTS = C45Settings()
_DEFAULT_FOLDS = 3


class J48(NativeLearner):
    def take_options(self, options: Options) -> None:
        confidence = options.value("-C", float, _DEFAULTS.confidence)
        min_weight = options.value("-M", int, _DEFAULTS.min_weight)
        folds, seed = options.value("-N", int, _DEFAULT_FOLDS), options.value("-Q", int, _DEFAULTS.seed)
        unpruned, reduced_error, no_raising = options.flag("-U"), options.flag("-R"), options.flag("-S")
        new_confidence = confidence != _DEFAULTS.confidence
        for is_wrong, problem in (
            (not 0 < confidence < 1, f"-C must lie between 0 and 1, not {confidence:g}"),
            (not 0 <= min_weight < 2**31, f"-M must be a number of rows, not {min_weight}"),
            (folds < 2, f"-N must be at least 2, not {folds}"),
            (
                unpruned and (no_raising or reduced_error or new_confidence),
                "-U does no pruning, so it takes no -C, -S or -R",
            ),
            (reduced_error and new_confidence, "-R prunes with held-out rows, so it takes no -C"),
            (not reduced_error and (folds, seed) != (_DEFAULT_FOLDS, _DEFAULTS.seed), "-N and -Q need -R"),
        ):
            if is_wrong:
                raise UsageError(f"J48 {problem}")
        if confidence > 0.5:
            note("With -C above 0.5, J48 prunes by training errors alone, as Weka does.")
        self._settings = C45Settings(
            confidence=confidence,
            min_weight=min_weight,
            pruned=not unpruned,
            collapsed=not options.flag("-O"),
            raising=not no_raising,
            binary=options.flag("-B"),
            laplace=options.flag("-A"),
            mdl_correction=not options.flag("-J"),
            actual_thresholds=not options.flag("-doNotMakeSplitPointActualValue"),
            holdout_folds=folds if reduced_error else None,
            seed=seed,
        )

    def fitter(self, header: Table, sample: Sample, *, for_folds: bool) -> Fitter:
        settings = self._settings
        c45 = C45(sample, settings, share_sort=for_folds)
        title = f"J48 {'pruned' if settings.pruned else 'unpruned'} tree"

        def fit(rows: Indices, all_rows: Indices) -> TreeModel:
            if len(rows) < (settings.holdout_folds or 0):
                raise DataError(
                    f"J48 -R cannot make {settings.holdout_folds} folds from {len(rows)} rows",
                    hint="leave out -R, or lower -N",
                )
            return TreeModel(
                header, self.scheme, c45.fit(rows, all_rows), title, full_thresholds=settings.binary
            )

        return fit
