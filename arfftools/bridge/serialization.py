"""Java objects as plain bytes, inside the worker."""

import re

import numpy as np

from arfftools.bridge import allowed_classes
from arfftools.bridge.bulk import declared_field, instances_of
from arfftools.bridge.catalogue import HOW_TO_ADD, add_on_hint
from arfftools.bridge.java import JavaObject, java, java_reason
from arfftools.bridge.packages import add_on_classes, package_folder
from arfftools.bridge.worker import in_worker
from arfftools.core.errors import DataError

_CLASS_NAME = re.compile(rb"r\x00([\x05-\xff])([a-z]\w*(?:\.[\w$]+)+)")
_NO_FILE = ("", "-- set me --")  # How StringToWordVector spells it. Other classes name a folder instead.


def freeze(*objects: JavaObject) -> bytes:
    content = java("java.io.ByteArrayOutputStream")()
    stream = java("java.io.ObjectOutputStream")(content)
    for item in objects:
        stream.writeObject(item)
    stream.close()
    return np.asarray(content.toByteArray()).tobytes()


def thaw(content: bytes) -> JavaObject:
    """The first object in bytes that `freeze` made."""
    return _object_stream(_source(content)).readObject()


def thaw_foreign(content: bytes, *, most: int) -> list[JavaObject]:
    """Up to `most` objects from bytes of unknown origin: of allowed classes only, and naming no file."""
    import jpype

    # No honest array is much longer than its stream; hash tables are the roomiest.
    allowed = allowed_classes.in_a_model(add_on_classes(package_folder()))
    rules = f"maxarray={min(4 * len(content) + 1024, 2**31 - 1)};{allowed}"
    objects: list[JavaObject] = []
    try:
        source = _source(content)
        stream = _object_stream(source)
        stream.setObjectInputFilter(java("java.io.ObjectInputFilter$Config").createFilter(rules))
        while len(objects) < most and (not objects or source.available()):
            objects.append(stream.readObject())
            _forget_paths(stream)
    except jpype.JException as error:
        raise _refusal(error, content, allowed) from None
    return objects


@in_worker
def vetted(content: bytes) -> bytes:
    """A model file of any kind, with its header if it has one, made safe for Weka's own -l to load."""
    return freeze(*thaw_foreign(content, most=3))


def _source(content: bytes) -> JavaObject:
    """Buffered, or else Weka adds a buffer of its own and `available` no longer tells what is left."""
    return java("java.io.BufferedInputStream")(java("java.io.ByteArrayInputStream")(content))


def _object_stream(source: JavaObject) -> JavaObject:
    return java("weka.core.SerializationHelper").getObjectInputStream(source)


def _forget_paths(stream: JavaObject) -> None:
    """A fitted model needs no file, while a crafted one could have Weka read or overwrite any."""
    table = private_field(stream, "java.io.ObjectInputStream", "handles")
    everything_read = private_field(table, "java.io.ObjectInputStream$HandleTable", "entries")
    path = declared_field("java.io.File", "path")
    for file in instances_of("java.io.File", everything_read):
        if file.getPath() not in _NO_FILE:
            path.set(file, ".")
    for mapper in instances_of("weka.classifiers.misc.InputMappedClassifier", everything_read):
        mapper.setModelPath("")


def private_field(target: JavaObject, owner: str, name: str) -> JavaObject:
    return declared_field(owner, name).get(target)


def _first_refused(content: bytes, allowed: str) -> str | None:
    """Java does not say which class it refused, but a stream spells out the name of each."""
    names = (match[2][: match[1][0]].decode() for match in _CLASS_NAME.finditer(content))
    return next((name for name in names if not allowed_classes.is_allowed(name, allowed)), None)


def _refusal(error: JavaObject, content: bytes, allowed: str) -> DataError:
    reason = java_reason(error)
    if "REJECTED" in reason:
        name = _first_refused(content, allowed)
        held = f"the Java class {name}, which" if name else "an array that"
        return DataError(
            f"this model holds {held} is not safe to load",
            hint="only Weka's own learners and filters are allowed, and none that loads files or scripts",
        )
    if isinstance(error, java("java.lang.ClassNotFoundException")):
        return DataError(
            f"this model needs the class {error.getMessage()}, which is not part of Weka itself",
            hint=add_on_hint(error.getMessage()) or f"{HOW_TO_ADD}, or train a scheme that ships with Weka",
        )
    if "serialVersionUID" in reason:
        changed = reason.partition(";")[0].rpartition(".")[2]
        return DataError(
            f"an incompatible version of Weka saved this model: its {changed} has changed since",
            hint="train it again",
        )
    return DataError(f"this is not a Weka model, or it is damaged ({reason})", hint="copy the file again")
