"""Weka's attribute evaluators."""

import numpy as np

from arfftools.bridge.instances import to_instances
from arfftools.bridge.java import timed
from arfftools.bridge.schemes import EVALUATOR, make
from arfftools.bridge.worker import in_worker
from arfftools.core.scheme import Scheme
from arfftools.core.table import Table
from arfftools_native.arrays import Floats


@in_worker
def weka_merits(scheme: Scheme, table: Table) -> Floats:
    """The score that an evaluator such as InfoGainAttributeEval gives each of `table.feature_indices`."""
    evaluator, instances = make(scheme, EVALUATOR), to_instances(table)
    with timed("fit"):
        evaluator.buildEvaluator(instances)
        return np.array([evaluator.evaluateAttribute(index) for index in table.feature_indices], dtype=float)
