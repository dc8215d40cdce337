"""Java objects as plain bytes, inside the worker."""

import numpy as np

from arfftools.bridge.java import JavaObject, java


def freeze(*objects: JavaObject) -> bytes:
    content = java("java.io.ByteArrayOutputStream")()
    stream = java("java.io.ObjectOutputStream")(content)
    for item in objects:
        stream.writeObject(item)
    stream.close()
    return np.asarray(content.toByteArray()).tobytes()


def thaw(content: bytes) -> JavaObject:
    """The first object."""
    source = java("java.io.ByteArrayInputStream")(content)
    return java("weka.core.SerializationHelper").getObjectInputStream(source).readObject()
