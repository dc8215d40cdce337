"""The distance and the search that IBk and SimpleKMeans name in their options."""

from arfftools.core.scheme import PART
from arfftools.schemes.declaration import NativeScheme
from arfftools.schemes.options import nested, value


class EuclideanDistance(NativeScheme):
    """The straight-line distance, over attributes scaled to run from 0 to 1."""

    columns: str = value("-R", "first-last", "The attributes that count", only=["first-last"])


class LinearNNSearch(NativeScheme):
    """Finds the nearest rows by measuring the distance to every one."""

    distance: EuclideanDistance = nested("-A", PART, "EuclideanDistance", "The distance")
