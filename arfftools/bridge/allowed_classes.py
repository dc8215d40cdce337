"""The classes that Java may deserialise, as patterns for its ObjectInputFilter. The first match decides."""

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

# For a file from elsewhere.
IN_A_MODEL = ";".join((*(f"!{name}" for name in _WEKA_REFUSED), *_WEKA_MODELS, *_HARMLESS, "!*"))
# For every other stream in the worker, since some Weka classes unpack bytes that they carry, or load files.
ANYWHERE = ";".join(("weka.**", *_HARMLESS, "!*"))
