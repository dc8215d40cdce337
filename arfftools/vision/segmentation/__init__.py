"""Colour segmentation by k-means."""

from arfftools.vision.segmentation.clustering import segment
from arfftools.vision.segmentation.result import Segmentation

__all__ = ["Segmentation", "segment"]
