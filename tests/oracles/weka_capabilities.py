"""What Weka says that a scheme takes."""

from arfftools.bridge.java import java
from arfftools.bridge.schemes import make
from arfftools.bridge.worker import in_worker


@in_worker
def weka_capabilities(scheme, kind):
    """The names of its capabilities, with WEIGHTS and SEED if it takes those."""
    made = make(scheme, kind)
    found, names = made.getCapabilities().capabilities(), set()
    while found.hasNext():
        names.add(str(found.next().name()))
    interfaces = {"WEIGHTS": "weka.core.WeightedInstancesHandler", "SEED": "weka.core.Randomizable"}
    return names | {name for name, interface in interfaces.items() if isinstance(made, java(interface))}
