"""The classes that Java may deserialise, as patterns for its ObjectInputFilter. The first match decides."""

from collections.abc import Iterable

_JDK = (
    *(f"java.lang.{name}" for name in ("Boolean", "Byte", "Character", "Double", "Float", "Integer", "Long")),
    *(f"java.lang.{name}" for name in ("Enum", "Number", "Object", "Short", "String", "StringBuffer")),
    *(f"java.util.{name}" for name in ("ArrayDeque", "ArrayList", "Arrays$ArrayList", "BitSet", "HashMap")),
    *(
        f"java.util.{name}"
        for name in ("HashSet", "Hashtable", "LinkedHashMap", "LinkedHashSet", "LinkedList")
    ),
    *(f"java.util.{name}" for name in ("Map$Entry", "Random", "Stack", "TreeMap", "TreeSet", "Vector")),
    "java.io.File",
    "java.lang.StringBuilder",
    "java.util.Properties",
    "java.util.regex.Pattern",
    "java.util.concurrent.atomic.AtomicInteger",
)
_DATE_FORMATS = (
    "java.math.RoundingMode",
    "java.text.*",
    *(f"java.util.{name}" for name in ("Calendar", "Date", "GregorianCalendar", "Locale", "SimpleTimeZone")),
    "java.util.TimeZone",
    "sun.util.calendar.ZoneInfo",
)
_MATRICES = ("no.uib.cipr.matrix.**",)
_HARMLESS = (*_JDK, *_DATE_FORMATS, *_MATRICES)

# Weka classes whose work is to reach outside the model: files, scripts, databases, arbitrary methods.
_WEKA_REFUSED = (
    "weka.classifiers.bayes.net.GUI*",
    "weka.classifiers.evaluation.output.**",
    "weka.classifiers.misc.SerializedClassifier",
    "weka.classifiers.pmml.**",
    "weka.core.Debug*",
    "weka.core.Settings*",
    "weka.core.converters.**",
    "weka.core.expressionlanguage.common.JavaMacro*",
    "weka.core.packageManagement.**",
    "weka.core.pmml.**",
    "weka.core.scripting.**",
    "weka.core.xml.**",
)
_WEKA_MODELS = (
    *(f"weka.{name}.**" for name in ("associations", "attributeSelection", "classifiers", "clusterers")),
    *(f"weka.{name}.**" for name in ("core", "estimators", "filters")),
    "weka.experiment.Stats",
)

# Libraries that some packages bring, and whose objects are known to run code as they are loaded.
_LIBRARIES_REFUSED = (
    *(
        "bsh.**",
        "clojure.**",
        "com.mchange.**",
        "com.sun.**",
        "groovy.**",
        "javax.**",
        "org.apache.commons.**",
    ),
    *("org.codehaus.groovy.**", "org.mozilla.**", "org.python.**", "org.springframework.**", "scala.**"),
)


def in_a_model(add_ons: Iterable[str] = ()) -> str:
    """For a file from elsewhere. `add_ons` are the classes of the packages that the user asked for."""
    refused = (f"!{name}" for name in _WEKA_REFUSED)
    return ";".join((*refused, *_WEKA_MODELS, *_HARMLESS, *_from_packages(add_ons), "!*"))


def anywhere(add_ons: Iterable[str] = ()) -> str:
    """For every other stream, since some Weka classes unpack bytes that they carry, or load files."""
    return ";".join(("weka.**", *_HARMLESS, *_from_packages(add_ons), "!*"))


def is_allowed(name: str, patterns: str) -> bool:
    """What Java decides about a class. This serves only to explain a refusal."""
    for pattern in patterns.split(";"):
        stem = pattern.strip("!*")
        is_deeper = pattern.endswith(".*") and "." in name.removeprefix(stem)
        if name == stem or (pattern.endswith("*") and name.startswith(stem) and not is_deeper):
            return not pattern.startswith("!")
    return False


def _from_packages(classes: Iterable[str]) -> list[str]:
    packages = {tuple(name.split(".")[:-1][:3]) for name in classes if not name.startswith("weka.")}
    allowed = sorted(".".join(parts) + (".**" if len(parts) == 3 else ".*") for parts in packages if parts)
    return [*(f"!{name}" for name in _LIBRARIES_REFUSED), *allowed] if allowed else []
