import itertools
import json

import numpy as np
import pytest
from PIL import Image
from sklearn.cluster import KMeans

import arfftools
from arfftools.vision.images import load_image, save_image
from arfftools_datasets.demo_photos import demo_photos

SPACES = ["rgb", "rg", "hsv", "lab"]
SEEDINGS = ["random", "spread", "histogram", "kmeans++"]
COLOURS = np.array([[200, 40, 40], [40, 180, 60], [50, 60, 210], [220, 210, 60]])


def noisy_bands(noise=4.0):
    bands = np.repeat(np.arange(4), [30, 25, 15, 10])[None].repeat(40, axis=0)
    pixels = COLOURS[bands] + np.random.default_rng(0).normal(0, noise, (*bands.shape, 3))
    return pixels.round().clip(0, 255).astype(np.uint8), bands


@pytest.fixture(scope="module")
def photo():
    return load_image(demo_photos().portrait)


@pytest.mark.parametrize(("space", "init"), list(itertools.product(SPACES, SEEDINGS[1:])))
def test_clear_regions_are_recovered_largest_first(space, init):
    image, bands = noisy_bands()
    found = arfftools.segment(image, k=4, space=space, init=init)
    np.testing.assert_array_equal(found.labels, bands)
    np.testing.assert_allclose(found.mean_colours, COLOURS, atol=1)


@pytest.mark.usefixtures("both_jit_modes")
@pytest.mark.parametrize("auto", ["sweep", "peaks"])
def test_automatic_k_counts_the_regions(auto):
    assert arfftools.segment(noisy_bands()[0][:2], k="auto", auto=auto).k == 4


@pytest.mark.parametrize("space", ["rgb", "lab"])
@pytest.mark.parametrize(("count", "shade"), [(2, 0.3), (3, 0.2), (3, 0.6), (4, 0.4)])
def test_automatic_k_does_not_split_shaded_bars(space, count, shade):
    bars = COLOURS[:count].repeat(20, axis=0) * np.linspace(1 - shade, 1, 50)[:, None, None]
    assert arfftools.segment(bars.astype(np.uint8), k="auto", space=space).k == count


def test_automatic_k_leaves_a_plain_noisy_wall_whole():
    assert arfftools.segment(noisy_bands()[0][:, :30], k="auto").k == 1


def test_automatic_k_is_modest_on_a_photo_and_its_curve_gives_the_errors(photo):
    found = arfftools.segment(photo, k="auto")
    assert 3 <= found.k <= 6
    assert list(found.curve) == list(range(1, 11))
    for k in (1, found.k, 10):
        assert found.curve[k] == pytest.approx(arfftools.segment(photo, k=k).error, rel=0.03)


def test_the_command_shows_the_curve(cli, tmp_path):
    save_image(noisy_bands()[0], tmp_path / "bands.png")
    lines = cli("segment", tmp_path / "bands.png", "-o", tmp_path, "-k", "auto").stdout.splitlines()
    assert [k for k, line in enumerate(lines) if line.endswith("chosen")] == [4]


@pytest.mark.parametrize("init", SEEDINGS)
def test_every_seeding_ends_with_k_clusters_of_nearest_pixels(photo, init):
    found = arfftools.segment(photo, k=9, init=init)
    distances = ((photo[..., None, :] - found.centroids) ** 2).sum(axis=-1)
    assert np.count_nonzero(found.sizes) == 9
    np.testing.assert_array_equal(found.labels, distances.argmin(axis=-1))
    assert found.error == pytest.approx(distances.min(axis=-1).mean())
    np.testing.assert_allclose(found.centroids, found.mean_colours, atol=1.5)


def test_error_is_within_one_percent_of_scikit_learn(photo):
    pixels = photo[::2, ::2].reshape(-1, 3).astype(float)
    theirs = KMeans(8, random_state=1).fit(pixels).inertia_ / len(pixels)
    assert arfftools.segment(photo[::2, ::2], k=8).error <= 1.01 * theirs


@pytest.mark.parametrize("init", SEEDINGS)
def test_fewer_colours_than_k_are_each_kept_however_close_or_rare(init):
    image = np.full((800, 700, 3), 100, dtype=np.uint8)
    image[:300] = 101
    image[5, 5] = (100, 100, 101)
    found = arfftools.segment(image, k=8, init=init)
    assert found.k == 3
    np.testing.assert_array_equal(found.mean_image(), image)


@pytest.mark.parametrize(("space", "k"), list(itertools.product(SPACES, [3, "auto"])))
def test_a_black_image_is_one_cluster(space, k):
    found = arfftools.segment(np.zeros((4, 5), dtype=np.uint8), k=k, space=space)
    assert (found.k, found.labels.shape) == (1, (4, 5))
    assert np.isfinite(found.centroids).all()


def test_hue_is_a_circle():
    reds_and_orange = np.array([[[255, 0, 8], [255, 8, 0], [255, 120, 0]]], dtype=np.uint8)
    found = arfftools.segment(reds_and_orange, k=2, space="hsv")
    assert found.labels.tolist() == [[0, 0, 1]]
    assert min(found.centroids[0, 0], 1 - found.centroids[0, 0]) < 0.01


def test_histogram_seeding_ignores_the_seed_and_threads_change_nothing(photo, monkeypatch):
    large = np.tile(photo, (2, 2, 1))
    first = arfftools.segment(large, k=6, init="histogram", seed=1)
    monkeypatch.setenv("ARFFTOOLS_THREADS", "1")
    second = arfftools.segment(large, k=6, init="histogram", seed=2)
    np.testing.assert_array_equal(first.labels, second.labels)
    assert first.error == second.error


@pytest.mark.parametrize("options", [{"k": 0}, {"k": "many"}, {"space": "xyz"}, {"init": "best"}])
def test_a_wrong_option_is_a_usage_error(options):
    with pytest.raises(arfftools.UsageError):
        arfftools.segment(noisy_bands()[0], **options)


def test_command_does_the_rest_when_one_file_is_bad_and_never_reads_its_own_output(cli, tmp_path):
    image, bands = noisy_bands(noise=0)
    save_image(image, tmp_path / "bands.png")
    (tmp_path / "broken.jpg").write_bytes(b"not an image")
    for _ in range(2):
        done = cli("segment", tmp_path, "-o", tmp_path / "out", "-k", "auto", "--json")

    assert done.code == 1
    assert "broken.jpg" in done.stderr
    assert [found["k"] for found in json.loads(done.stdout)] == [4]
    np.testing.assert_array_equal(Image.open(tmp_path / "out/bands.labels.png"), bands)
    np.testing.assert_array_equal(load_image(tmp_path / "out/bands.mean.png"), image)
    assert len(np.unique(load_image(tmp_path / "out/bands.coloured.png").reshape(-1, 3), axis=0)) == 4


def test_study_tries_every_setting_and_matches_weka(cli, tmp_path):
    save_image(noisy_bands()[0], tmp_path / "bands.png")

    done = cli("study", "segmentation", tmp_path, "-k", "4", "--json", "--report", tmp_path / "study.pdf")

    results = json.loads(done.stdout)
    assert len({(t["space"], t["init"], t["choice"]) for t in results["trials"]}) == 48
    beside_weka = next(s for s in results["report"]["sections"] if s["title"] == "Beside Weka")
    assert [row[-1] for row in beside_weka["blocks"][1]["rows"]] == ["", "0", ""]
    assert (tmp_path / "study.pdf").read_bytes().startswith(b"%PDF")
