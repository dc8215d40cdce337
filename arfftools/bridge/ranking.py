"""Weka's attribute evaluators."""

import numpy as np

from arfftools.bridge.instances import to_instances
from arfftools.bridge.java import java, timed
from arfftools.bridge.schemes import make
from arfftools.bridge.worker import in_worker
from arfftools.core.errors import UsageError
from arfftools.core.scheme import EVALUATOR, Scheme
from arfftools.core.table import Table
from arfftools_native.arrays import Floats


@in_worker
def weka_merits(scheme: Scheme, table: Table) -> Floats:
    """The score that an evaluator such as InfoGainAttributeEval gives each of `table.feature_indices`."""
    evaluator, instances = make(scheme, EVALUATOR), to_instances(table)
    if not isinstance(evaluator, java("weka.attributeSelection.AttributeEvaluator")):
        raise UsageError(f"{scheme.short_name} scores subsets of attributes, so it cannot rank single ones")
    with timed("fit"):
        evaluator.buildEvaluator(instances)
        return np.array([evaluator.evaluateAttribute(index) for index in table.feature_indices], dtype=float)
