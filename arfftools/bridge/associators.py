"""Weka's associators."""

from arfftools.bridge.instances import to_instances
from arfftools.bridge.java import JavaObject, java, timed
from arfftools.bridge.schemes import make
from arfftools.bridge.worker import in_worker
from arfftools.core.scheme import ASSOCIATOR, Scheme
from arfftools.core.table import Table

# The items of each side; then the rows with the premise, with the consequence, with both, and in all.
PlainRule = tuple[tuple[str, ...], tuple[str, ...], int, int, int, int]


@in_worker
def weka_associate(scheme: Scheme, table: Table) -> tuple[str, list[PlainRule]]:
    """The model's text, and its rules if it is of a kind that lists them."""
    associator, instances = make(scheme, ASSOCIATOR), to_instances(table)
    with timed("fit"):
        associator.buildAssociations(instances)
    text = str(associator.toString())
    if isinstance(associator, java("weka.associations.Apriori")) and associator.getCar():
        return text, _class_rules(associator)
    if not isinstance(associator, java("weka.associations.AssociationRulesProducer")):
        return text, []
    found = associator.getAssociationRules() if associator.canProduceRules() else None
    return text, [] if found is None else list(map(_plain, found.getRules()))


def _plain(rule: JavaObject) -> PlainRule:
    return (
        tuple(str(item.toString()) for item in rule.getPremise()),
        tuple(str(item.toString()) for item in rule.getConsequence()),
        int(rule.getPremiseSupport()),
        int(rule.getConsequenceSupport()),
        int(rule.getTotalSupport()),
        int(rule.getTotalTransactions()),
    )


def _class_rules(apriori: JavaObject) -> list[PlainRule]:
    """Weka's own list of rules throws when they are class rules, so they are read from their itemsets."""
    features, classes = apriori.getInstancesNoClass(), apriori.getInstancesOnlyClass()
    label_rows = list(classes.attributeStats(0).nominalCounts)

    def items(itemset: JavaObject, header: JavaObject) -> tuple[str, ...]:
        present = [(header.attribute(at), code) for at, code in enumerate(itemset.items()) if code >= 0]
        return tuple(f"{attribute.name()}={attribute.value(code)}" for attribute, code in present)

    return [
        (
            items(premise, features),
            items(consequence, classes),
            int(premise.support()),
            int(label_rows[consequence.itemAt(0)]),
            int(consequence.support()),
            len(classes),
        )
        for premise, consequence in zip(*list(apriori.getAllTheRules())[:2], strict=True)
    ]
