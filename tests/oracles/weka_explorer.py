"""What Weka's own selection and cluster evaluation print."""

from arfftools.bridge.instances import to_instances
from arfftools.bridge.java import java, java_strings
from arfftools.bridge.schemes import make
from arfftools.bridge.worker import in_worker
from arfftools.core.scheme import CLUSTERER, EVALUATOR, SEARCH, Scheme


@in_worker
def cross_validated_selection(evaluator, search, table, folds, seed):
    selection = java("weka.attributeSelection.AttributeSelection")()
    selection.setEvaluator(make(Scheme.parse(evaluator), EVALUATOR))
    selection.setSearch(make(Scheme.parse(search), SEARCH))
    selection.setXval(True)
    selection.setFolds(folds)
    selection.setSeed(seed)
    selection.SelectAttributes(to_instances(table))
    return str(selection.toResultsString())


@in_worker
def cluster_command(scheme, *arguments):
    clusterer = make(Scheme(Scheme.parse(scheme).name), CLUSTERER)
    words = java_strings([*map(str, arguments), *Scheme.parse(scheme).options])
    return str(java("weka.clusterers.ClusterEvaluation").evaluateClusterer(clusterer, words))
