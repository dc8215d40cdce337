"""The two classic methods: any classifier applied to each pixel, or to each colour cluster."""

from dataclasses import asdict, dataclass

import numpy as np

from arfftools.core.learning import Model
from arfftools.core.plurals import counted
from arfftools.core.table import Table
from arfftools.learners.saved import embedded
from arfftools.vision.centroid_features import Clustering, centroid_table
from arfftools.vision.pixel_features import EDGE_THRESHOLD, pixel_codes, pixel_table
from arfftools.vision.skin.model import SkinModel, State
from arfftools_native.arrays import Bytes, Int32s, Singles
from arfftools_native.image.pixel_features import without_repeats
from arfftools_native.runtime.threads import parallel_map

# Longer runs of pixels repeat more of their codes; shorter ones keep their rows in the processor's cache.
_RUN_LENGTH = 1 << 15


@dataclass(frozen=True, eq=False, repr=False)
class ClassicModel(SkinModel):
    classifier: Model

    @property
    def uses_weka(self) -> bool:
        return self.classifier.engine == "weka"

    @property
    def _name(self) -> str:
        return f"{self.classifier.scheme} ({self.classifier.engine})"

    def _chances(self, table: Table) -> Singles:
        return self.classifier.distribution(table)[:, 1].astype(np.float32)

    def _stored(self, **fields: object) -> State:
        classifier, arrays = embedded(self.classifier)
        return {**fields, "classifier": classifier}, arrays


@dataclass(frozen=True, eq=False, repr=False)
class PixelModel(ClassicModel):
    """A classifier of some or all of the ten pixel features."""

    edge_threshold: float = EDGE_THRESHOLD

    @property
    def features(self) -> list[str]:
        return self.classifier.header.names[:-1]

    @property
    def method(self) -> str:
        return f"{self._name} on each pixel's {','.join(self.features)}"

    def _state(self) -> State:
        return self._stored(method="pixels", edge_threshold=self.edge_threshold)

    def _probabilities(self, rgb: Bytes) -> Singles:
        codes = pixel_codes(rgb, self.edge_threshold if "T" in self.features else None).ravel()
        runs = np.array_split(codes, -(-len(codes) // _RUN_LENGTH))
        return np.concatenate(list(parallel_map(self._classify, runs))).reshape(rgb.shape[:2])

    def _classify(self, codes: Int32s) -> Singles:
        """Pixels with the same colour and texture have the same features, so one of them is asked for all."""
        kept, positions = without_repeats(codes)
        return self._chances(pixel_table(kept, features=self.features)).take(positions)


@dataclass(frozen=True, eq=False, repr=False)
class ClusterModel(ClassicModel):
    """A classifier of clusters' mean r and g. Each pixel takes its cluster's class."""

    clustering: Clustering

    @property
    def method(self) -> str:
        clusters = f"{counted(self.clustering.k, 'cluster')} in {self.clustering.space}"
        return f"{self._name} on the mean r,g of {clusters}"

    def _state(self) -> State:
        return self._stored(method="clusters", clustering=asdict(self.clustering))

    def _probabilities(self, rgb: Bytes) -> Singles:
        labels, means = self.clustering.clusters(rgb)
        return self._chances(centroid_table(means, np.nan))[labels]
