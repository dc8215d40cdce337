"""Every scheme that the native engine has. A module loads only when its scheme is asked for."""

import importlib
from typing import Any

from arfftools.core.scheme import (
    ASSOCIATOR,
    CLASSIFIER,
    CLUSTERER,
    EVALUATOR,
    FILTER,
    KERNEL,
    PART,
    SEARCH,
    Kind,
)

# Weka's full name for each, and our class. The full name is also the tag of its saved models.
NATIVE: dict[Kind, dict[str, str]] = {
    CLASSIFIER: {
        "weka.classifiers.bayes.NaiveBayes": "learners.bayes.naive_bayes.NaiveBayes",
        "weka.classifiers.bayes.NaiveBayesMultinomial": (
            "learners.bayes.naive_bayes_multinomial.NaiveBayesMultinomial"
        ),
        "weka.classifiers.functions.LinearRegression": (
            "learners.functions.linear_regression.LinearRegression"
        ),
        "weka.classifiers.functions.Logistic": "learners.functions.logistic.Logistic",
        "weka.classifiers.functions.MultilayerPerceptron": (
            "learners.functions.multilayer_perceptron.MultilayerPerceptron"
        ),
        "weka.classifiers.functions.SMO": "learners.functions.smo.SMO",
        "weka.classifiers.lazy.IBk": "learners.lazy.ibk.IBk",
        "weka.classifiers.meta.AdaBoostM1": "learners.meta.ada_boost.AdaBoostM1",
        "weka.classifiers.meta.AttributeSelectedClassifier": (
            "learners.meta.attribute_selected_classifier.AttributeSelectedClassifier"
        ),
        "weka.classifiers.meta.Bagging": "learners.meta.bagging.Bagging",
        "weka.classifiers.meta.CVParameterSelection": (
            "learners.meta.cv_parameter_selection.CVParameterSelection"
        ),
        "weka.classifiers.meta.CostSensitiveClassifier": (
            "learners.meta.cost_sensitive_classifier.CostSensitiveClassifier"
        ),
        "weka.classifiers.meta.FilteredClassifier": "learners.meta.filtered_classifier.FilteredClassifier",
        "weka.classifiers.meta.Stacking": "learners.meta.stacking.Stacking",
        "weka.classifiers.meta.Vote": "learners.meta.vote.Vote",
        "weka.classifiers.rules.JRip": "learners.rules.jrip.JRip",
        "weka.classifiers.rules.OneR": "learners.rules.one_r.OneR",
        "weka.classifiers.rules.PART": "learners.rules.part.PART",
        "weka.classifiers.rules.ZeroR": "learners.rules.zero_r.ZeroR",
        "weka.classifiers.trees.DecisionStump": "learners.trees.decision_stump.DecisionStump",
        "weka.classifiers.trees.J48": "learners.trees.j48.J48",
        "weka.classifiers.trees.M5P": "learners.trees.m5p.M5P",
        "weka.classifiers.trees.REPTree": "learners.trees.rep_tree.REPTree",
        "weka.classifiers.trees.RandomForest": "learners.trees.random_forest.RandomForest",
        "weka.classifiers.trees.RandomTree": "learners.trees.random_tree.RandomTree",
        "arfftools.InfoGainTree": "learners.trees.info_gain_tree.InfoGainTree",
        "arfftools.LinearSVM": "learners.functions.linear_svm.LinearSVM",
    },
    CLUSTERER: {
        "weka.clusterers.EM": "clusterers.em.EM",
        "weka.clusterers.SimpleKMeans": "clusterers.simple_k_means.SimpleKMeans",
    },
    FILTER: {
        "weka.filters.AllFilter": "filters.multi_filter.AllFilter",
        "weka.filters.MultiFilter": "filters.multi_filter.MultiFilter",
        "weka.filters.supervised.attribute.AttributeSelection": (
            "selection.attribute_selection.AttributeSelection"
        ),
        "weka.filters.supervised.attribute.Discretize": "filters.discretize.SupervisedDiscretize",
        "weka.filters.supervised.instance.ClassBalancer": "filters.balancing.ClassBalancer",
        "weka.filters.supervised.instance.Resample": "filters.sampling.SupervisedResample",
        "weka.filters.supervised.instance.SMOTE": "filters.balancing.SMOTE",
        "weka.filters.supervised.instance.SpreadSubsample": "filters.balancing.SpreadSubsample",
        "weka.filters.unsupervised.attribute.Discretize": "filters.discretize.Discretize",
        "weka.filters.unsupervised.attribute.NominalToBinary": "filters.indicators.NominalToBinary",
        "weka.filters.unsupervised.attribute.Normalize": "filters.scaling.Normalize",
        "weka.filters.unsupervised.attribute.NumericToNominal": "filters.to_nominal.NumericToNominal",
        "weka.filters.unsupervised.attribute.PrincipalComponents": (
            "filters.principal_components.PrincipalComponents"
        ),
        "weka.filters.unsupervised.attribute.Remove": "filters.remove.Remove",
        "weka.filters.unsupervised.attribute.RemoveType": "filters.remove.RemoveType",
        "weka.filters.unsupervised.attribute.RemoveUseless": "filters.remove.RemoveUseless",
        "weka.filters.unsupervised.attribute.Reorder": "filters.remove.Reorder",
        "weka.filters.unsupervised.attribute.ReplaceMissingValues": "filters.missing.ReplaceMissingValues",
        "weka.filters.unsupervised.attribute.Standardize": "filters.scaling.Standardize",
        "weka.filters.unsupervised.attribute.StringToNominal": "filters.to_nominal.StringToNominal",
        "weka.filters.unsupervised.attribute.StringToWordVector": (
            "filters.text.string_to_word_vector.StringToWordVector"
        ),
        "weka.filters.unsupervised.instance.Randomize": "filters.sampling.Randomize",
        "weka.filters.unsupervised.instance.Resample": "filters.sampling.Resample",
    },
    EVALUATOR: {
        "weka.attributeSelection.CfsSubsetEval": "selection.cfs.CfsSubsetEval",
        "weka.attributeSelection.ChiSquaredAttributeEval": "selection.chi_squared.ChiSquaredAttributeEval",
        "weka.attributeSelection.CorrelationAttributeEval": "selection.correlation.CorrelationAttributeEval",
        "weka.attributeSelection.GainRatioAttributeEval": "selection.gain_ratio.GainRatioAttributeEval",
        "weka.attributeSelection.InfoGainAttributeEval": "selection.info_gain.InfoGainAttributeEval",
        "weka.attributeSelection.ReliefFAttributeEval": "selection.relief_f.ReliefFAttributeEval",
        "weka.attributeSelection.WrapperSubsetEval": "selection.wrapper.WrapperSubsetEval",
    },
    SEARCH: {
        "weka.attributeSelection.BestFirst": "selection.best_first.BestFirst",
        "weka.attributeSelection.GreedyStepwise": "selection.greedy_stepwise.GreedyStepwise",
        "weka.attributeSelection.Ranker": "selection.ranker.Ranker",
    },
    ASSOCIATOR: {
        "weka.associations.Apriori": "associations.apriori.Apriori",
    },
    KERNEL: {
        "weka.classifiers.functions.supportVector.PolyKernel": "learners.functions.kernels.PolyKernel",
        "weka.classifiers.functions.supportVector.RBFKernel": "learners.functions.kernels.RBFKernel",
    },
    PART: {
        "weka.core.EuclideanDistance": "schemes.distances.EuclideanDistance",
        "weka.core.neighboursearch.LinearNNSearch": "schemes.distances.LinearNNSearch",
        "weka.core.stemmers.NullStemmer": "filters.text.stemmers.NullStemmer",
        "weka.core.stemmers.SnowballStemmer": "filters.text.stemmers.SnowballStemmer",
        "weka.core.stopwords.Null": "filters.text.stop_words.Null",
        "weka.core.stopwords.Rainbow": "filters.text.stop_words.Rainbow",
        "weka.core.stopwords.WordsFromFile": "filters.text.stop_words.WordsFromFile",
        "weka.core.tokenizers.AlphabeticTokenizer": "filters.text.tokenizers.AlphabeticTokenizer",
        "weka.core.tokenizers.NGramTokenizer": "filters.text.tokenizers.NGramTokenizer",
        "weka.core.tokenizers.WordTokenizer": "filters.text.tokenizers.WordTokenizer",
    },
}

# What runs a scheme of each kind in Weka. Each is made from a `Scheme`.
IN_WEKA = {
    CLASSIFIER: "learners.weka_engine.WekaLearner",
    CLUSTERER: "clusterers.weka_engine.WekaClusterer",
    FILTER: "filters.weka_engine.WekaFilter",
    EVALUATOR: "selection.weka_engine.InWeka",
    SEARCH: "selection.weka_engine.InWeka",
    ASSOCIATOR: "associations.weka_engine.WekaAssociator",
}

# The tags of saved things that no native scheme made. Each class has `from_state`.
OTHER_TAGS = {
    "filters and classifier": "learners.filtered.FilteredModel",
    "classifier in Weka": "learners.weka_engine.WekaModel",
    "clusterer in Weka": "clusterers.weka_engine.WekaClustering",
    "filter in Weka": "filters.weka_engine.WekaFilter",
}


def loaded(path: str) -> Any:
    """The class that an entry of these tables names."""
    module, _, name = path.rpartition(".")
    return getattr(importlib.import_module(f"arfftools.{module}"), name)
