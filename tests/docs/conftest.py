"""The files that the manual's and the docstrings' examples expect to find."""

import shutil

import pytest

import arfftools
from arfftools_datasets.demo_photos import demo_photos


@pytest.fixture(scope="session")
def example_files(tmp_path_factory):
    """The samples, the tutorial's train.arff and test.arff, and the demo's photos."""
    folder, photos = tmp_path_factory.mktemp("examples"), demo_photos()
    arfftools.write_samples(folder)
    for name, part in zip(("train", "test"), arfftools.split(arfftools.sample("wine"), 80), strict=True):
        arfftools.write(part, folder / f"{name}.arff")
    for name in ("train", "train_masks", "test", "test_masks"):
        shutil.copytree(getattr(photos, name), folder / name)
    shutil.copy(photos.portrait, folder / "photo.jpg")
    return folder


@pytest.fixture
def among_examples(example_files, tmp_path, monkeypatch):
    """Work in a fresh copy of `example_files`."""
    monkeypatch.chdir(shutil.copytree(example_files, tmp_path / "work"))
