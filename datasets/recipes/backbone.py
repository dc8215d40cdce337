"""Make backbone.model from timm's published weights. Needs `pip install huggingface_hub safetensors`."""

import sys
from collections.abc import Iterator, Mapping

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

from arfftools.vision.skin.boosted.backbone import save_backbone
from arfftools_native.arrays import Singles

SOURCE = "timm/mobilenetv3_large_100.ra_in1k"
_FIRST_BLOCK = {"filter": ("conv_dw", "bn1"), "project": ("conv_pw", "bn2")}
_LATER_BLOCK = {
    "expand": ("conv_pw", "bn1"),
    "filter": ("conv_dw", "bn2"),
    "squeeze": ("se.conv_reduce", None),
    "excite": ("se.conv_expand", None),
    "project": ("conv_pwl", "bn3"),
}


def layers(published: Mapping[str, Singles]) -> Iterator[tuple[str, str, str | None]]:
    """Our name for each layer before the classifier's head, and timm's for it and for its normalisation."""
    yield "stem", "conv_stem", "bn1"
    for stage, block in np.ndindex(6, 4):
        prefix = f"blocks.{stage}.{block}"
        for name, (convolution, norm) in (_LATER_BLOCK if stage else _FIRST_BLOCK).items():
            if f"{prefix}.{convolution}.weight" in published:
                yield f"{stage}.{block}.{name}", f"{prefix}.{convolution}", norm and f"{prefix}.{norm}"


def folded(published: Mapping[str, Singles]) -> dict[str, Singles]:
    """The weights with output channels last, and with batch normalisation multiplied in."""
    weights = {}
    for name, convolution, norm in layers(published):
        filters = published[f"{convolution}.weight"].transpose(2, 3, 1, 0)
        if norm is None:
            biases = published[f"{convolution}.bias"]
        else:
            gains = published[f"{norm}.weight"] / np.sqrt(published[f"{norm}.running_var"] + 1e-5)
            filters = filters * gains
            biases = published[f"{norm}.bias"] - gains * published[f"{norm}.running_mean"]
        weights[name] = filters[:, :, 0] if name.endswith("filter") else filters.reshape(-1, len(biases))
        weights[f"{name}.bias"] = biases
    return weights


if __name__ == "__main__":
    save_backbone(folded(load_file(hf_hub_download(SOURCE, "model.safetensors"))), sys.argv[1])
