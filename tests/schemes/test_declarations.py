"""Every native scheme's declaration, against what live Weka says of its namesake."""

import pytest

from arfftools.bridge.catalogue import class_names
from arfftools.bridge.schemes import spelled_out
from arfftools.core.errors import UsageError
from arfftools.core.scheme import CLASSIFIER, FILTER, KINDS, PART, NotNativeError, Scheme, best_match
from arfftools.schemes.capabilities import ANY_TYPE
from arfftools.schemes.declaration import native_scheme
from arfftools.schemes.engines import choose
from arfftools.schemes.registry import NATIVE
from tests.oracles.weka_capabilities import weka_capabilities
from tests.schemes.walking import declared, variants

TWINS = [
    pytest.param(kind, text, id=text)
    for kind in (*KINDS, PART)
    for text in variants(kind)
    if "File" not in text
]


def tidy(scheme):
    """Weka leaves a blank after the name of a nested scheme that has no options."""
    return [scheme.name, *(map(nested, scheme.options))]


def nested(word):
    """Schemes that no wrapper prints may list their options in any order."""
    if not word.startswith("weka."):
        return word
    words = tidy(Scheme.parse(word))
    return words if word.startswith(("weka.classifiers", "weka.filters")) else sorted(map(str, words))


@pytest.mark.parametrize(("kind", "text"), TWINS)
def test_the_explorers_configuration_is_the_one_that_we_spell_and_runs_natively(kind, text):
    copied = spelled_out(Scheme.parse(text), kind)

    for given in (Scheme.parse(text), copied):
        ours, theirs = tidy(native_scheme(kind, given).spelled_out()), tidy(copied)
        in_order = kind in (CLASSIFIER, FILTER)  # Wrappers print these.
        assert ours == theirs if in_order else sorted(map(str, ours)) == sorted(map(str, theirs))


@pytest.mark.parametrize("each", declared(CLASSIFIER), ids=lambda each: each.name())
def test_wekas_common_options_run_natively(each):
    common = "-batch-size 7 -num-decimal-places 3 -output-debug-info -do-not-check-capabilities"

    assert choose(CLASSIFIER, f"{each.name()} {common}").engine == "native"


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.noun)
def test_a_short_name_means_the_same_class_on_both_engines(kind):
    for each in declared(kind):
        theirs = best_match(each.name(), class_names(kind.package))
        assert (theirs is not None) == each.is_in_weka
        assert theirs in (None, best_match(each.name(), NATIVE[kind]))


@pytest.mark.parametrize("text", variants(CLASSIFIER))
def test_a_classifiers_capabilities_are_wekas(text):
    ours, theirs = choose(CLASSIFIER, text, "native"), weka_capabilities(Scheme.parse(text), CLASSIFIER)
    takes = ours.takes()
    classes = {*takes.classes, *takes.classes_in_weka}

    claimed = {kind for kind in ANY_TYPE if f"{kind.upper()}_CLASS" in theirs}

    if text.startswith("AttributeSelectedClassifier"):
        inner = ours.classifier.takes()  # Weka claims classes that its classifier goes on to refuse.
        claimed &= {*inner.classes, *inner.classes_in_weka}

    assert classes == claimed
    assert set(takes.attributes) == {kind for kind in ANY_TYPE if f"{kind.upper()}_ATTRIBUTES" in theirs}
    assert (takes.weka_takes_weights, ours.is_seeded) == ("WEIGHTS" in theirs, "SEED" in theirs)


@pytest.mark.parametrize("text", variants(FILTER))
def test_a_filter_takes_weights_and_seeds_as_wekas_does(text):
    ours, theirs = choose(FILTER, text, "native"), weka_capabilities(Scheme.parse(text), FILTER)

    assert (ours.capabilities.weka_takes_weights, ours.is_seeded) == ("WEIGHTS" in theirs, "SEED" in theirs)


def test_an_option_is_never_ignored_nor_taken_for_another():
    with pytest.raises(NotNativeError, match="no option -Z 3"):
        choose(CLASSIFIER, "J48 -C 0.1 -Z 3", "native")
    with pytest.raises(NotNativeError, match="EuclideanDistance has no option -I"):
        choose(CLASSIFIER, r'IBk -A "LinearNNSearch -A \"EuclideanDistance -I\""', "native")
    with pytest.raises(UsageError, match="-C only once"):
        choose(CLASSIFIER, "J48 -C 0.1 -C 0.2")
