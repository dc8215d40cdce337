"""Checking that Weka runs here."""

import time
from dataclasses import dataclass

import numpy as np

from arfftools.bridge.classifiers import distributions, fit_classifier, model_text
from arfftools.bridge.errors import WekaError
from arfftools.bridge.filters import fit_filter
from arfftools.bridge.java import java
from arfftools.bridge.settings import Settings
from arfftools.bridge.worker import in_worker
from arfftools.core.scheme import Scheme
from arfftools.core.table import Attribute, Table


@dataclass(frozen=True)
class WekaStatus:
    """What the running JVM says of itself. `seconds` is how long the first answer took."""

    weka: str
    java: str
    java_home: str
    is_embedded: bool
    heap_megabytes: int
    charset: str
    zone: str
    locale: str
    has_class_archive: bool
    seconds: float


def check_weka() -> WekaStatus:
    """Start Weka and have it learn a small rule. This raises the error that any other use of Weka would.

    Returns
    -------
    WekaStatus
        The `weka` and `java` versions, `heap_megabytes`, and the `seconds` that the first answer took.
    """
    status = _status(Settings.from_environment(), time.time())
    _learn_small_rule()
    return status


def rehearse() -> None:
    """Small jobs that load the parts of Java which most real ones need."""
    table = _small_table()
    for name in ("J48", "BayesNet", "DecisionTable"):
        model_text(fit_classifier(Scheme(name), table))
    fit_filter(Scheme("Normalize"), table)


def _learn_small_rule() -> None:
    table = _small_table()
    if not np.array_equal(
        distributions(fit_classifier(Scheme("J48"), table), table)[:, 1], table.class_values()
    ):
        raise WekaError("Weka runs, but its J48 gave a wrong answer", hint="install arfftools again")


def _small_table() -> Table:
    classes = np.repeat([0, 1], 4)
    attributes = [Attribute("x"), Attribute.nominal("class", "ab")]
    return Table(attributes, np.column_stack([classes, classes]), class_index=1)


@in_worker
def _status(settings: Settings, asked_at: float) -> WekaStatus:
    system = java("java.lang.System")
    return WekaStatus(
        weka=java("weka.core.Version").VERSION,
        java=system.getProperty("java.version"),
        java_home=system.getProperty("java.home"),
        is_embedded=not settings.java_home,
        heap_megabytes=java("java.lang.Runtime").getRuntime().maxMemory() >> 20,
        charset=java("java.nio.charset.Charset").defaultCharset().name(),
        zone=java("java.util.TimeZone").getDefault().getID(),
        locale=java("java.util.Locale").getDefault().toString(),
        has_class_archive="sharing" in system.getProperty("java.vm.info"),
        seconds=time.time() - asked_at,
    )
