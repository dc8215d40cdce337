"""The native twin of Weka's ZeroR, which looks at nothing but the class."""

from __future__ import annotations

import numpy as np

from arfftools.core.errors import DataError
from arfftools.core.learning import Learner
from arfftools.core.numbers import java_double
from arfftools.core.scheme import Options, Scheme
from arfftools.core.table import Table
from arfftools.formats.frames import fits_frames
from arfftools.learners.base import FittedModel
from arfftools.learners.native import check_labels, check_weights
from arfftools.learners.stored import Arrays, Fields, stored_array
from arfftools_native.arrays import Floats
from arfftools_native.weka.tolerance import TOLERANCE


class ZeroRModel(FittedModel):
    def __init__(self, header: Table, scheme: str, answer: Floats) -> None:
        super().__init__(header, scheme, "native")
        self._answer = answer

    def describe(self) -> str:
        target = self.header.class_attribute
        value = target.labels[self._answer.argmax()] if target.is_nominal else java_double(self._answer[0])
        return f"ZeroR predicts class value: {value}"

    def state(self) -> tuple[Fields, Arrays]:
        return {}, {"answer": self._answer}

    @classmethod
    def from_state(cls, header: Table, scheme: str, fields: Fields, arrays: Arrays) -> ZeroRModel:
        outputs = max(1, len(header.class_attribute.labels))
        return cls(header, scheme, stored_array(arrays, "answer", np.float64, outputs))

    def _distribution(self, table: Table) -> Floats:
        return np.tile(self._answer, (len(table), 1))


class ZeroR(Learner):
    def __init__(self, scheme: Scheme) -> None:
        super().__init__(str(scheme), "native")
        Options(scheme).finish()

    @fits_frames(labelled=True)
    def fit(self, table: Table) -> ZeroRModel:
        target, values = table.class_attribute, table.class_values()
        if not (target.is_numeric or (target.is_nominal and target.labels)):
            raise DataError(
                f"ZeroR needs a class of labels or numbers, which {target.name!r} is not",
                hint="choose another class with -c",
            )
        check_weights(table)
        check_labels([target], values[:, None], [0])
        values, weights = values[~np.isnan(values)], table.weights[~np.isnan(values)]
        # cumsum and bincount add in row order, as Weka does; sum would add in pairs.
        classes = len(target.labels)
        total = np.cumsum(np.append(classes, weights))[-1]
        if target.is_nominal:
            labels = np.append(np.arange(classes), values).astype(np.intp)
            answer = np.bincount(labels, np.append(np.ones(classes), weights)) / total
        else:
            answer = np.cumsum(np.append(0, weights * values))[-1:] / (total if total > TOLERANCE else 1)
        return ZeroRModel(table.header(), self.scheme, answer)
