import json

import pytest

from arfftools.formats.files import read
from arfftools.report.blocks import Discussion, Gallery, TreeDrawing
from arfftools.studies.skin.clusters import study_skin_clusters
from arfftools.studies.skin.evaluation import evaluate_skin
from arfftools.studies.skin.pixels import study_skin_pixels
from arfftools.vision.skin.training import train_skin
from arfftools_datasets.demo_photos import demo_photos

DEMO = demo_photos()
TRAIN = (DEMO.train, DEMO.train_masks)
TEST = (DEMO.test, DEMO.test_masks)
ARGUMENTS = (
    DEMO.train,
    "--masks",
    DEMO.train_masks,
    "-T",
    DEMO.test,
    "--test-masks",
    DEMO.test_masks,
    "--json",
)
COUNTS = ("tp", "fn", "fp", "tn")


def blocks_of(report, kind):
    return [block for section in report.sections for block in section.blocks if isinstance(block, kind)]


def test_the_demo_leaves_its_files_and_both_engines_agree(cli, tmp_path):
    outcome = cli("demo", "-o", tmp_path, "--json")
    results = json.loads(outcome.stdout)
    assert (outcome.code, results["agrees"]) == (0, True)
    assert results["runs"][0]["accuracy"] > 0.85
    assert read(tmp_path / "train.arff").attributes == read(tmp_path / "test.arff").attributes
    assert len(list((tmp_path / "overlays").iterdir())) == 15
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")
    assert "model-labelled" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_the_pixel_study_scores_what_train_and_evaluate_do(cli, tmp_path):
    options = ("--skin", 500, "--other", 500, "--features", "R,G", "--engine", "native", "-o", tmp_path)
    experiments = json.loads(cli("study", "skin-pixels", *ARGUMENTS, *options).stdout)["experiments"]
    assert ["".join(each["features"]) for each in experiments] == ["rg", "RGBrgbHSVT", "RG"]
    model = train_skin(*TRAIN, scheme="J48", features="R,G", skin=500, other=500)
    expected = evaluate_skin(*TEST, model=model).results
    assert [experiments[2]["runs"][1]["test"][count] for count in COUNTS] == [expected[c] for c in COUNTS]
    sizes = [trial["nodes"] for trial in experiments[1]["tree_settings"]["entropy"]]
    assert sizes == sorted(sizes, reverse=True)
    assert sizes[0] > sizes[-1]
    assert (tmp_path / "experiment-3/test/cat_right.J48.jpg").is_file()


def test_test_photos_without_masks_get_overlays_only():
    photo = DEMO.train / "grace_hopper_left.jpg"
    report = study_skin_pixels(photo, DEMO.train_masks, DEMO.test / "rocket_right.jpg", skin=200, other=200)
    runs = report.results["experiments"][0]["runs"]
    assert [(run["engine"], "test" in run) for run in runs] == [("native", False), *[("weka", False)] * 2]
    assert "rocket_right" in [p.caption for gallery in blocks_of(report, Gallery) for p in gallery.pictures]
    assert blocks_of(report, Discussion)
    top = blocks_of(report, TreeDrawing)[0]
    assert (top.labels[0] in ("split on\nr", "split on\ng"), len(top.labels)) == (True, 11)


def test_the_cluster_study_scores_what_train_and_evaluate_do(cli):
    results = json.loads(cli("study", "skin-clusters", *ARGUMENTS, "--space", "rgb").stdout)
    assert results["agrees"]
    expected = evaluate_skin(*TEST, model=train_skin(*TRAIN, space="rgb")).results
    assert expected["tp"] > 0
    assert [results["runs"][0]["by_pixel"][count] for count in COUNTS] == [expected[c] for c in COUNTS]
    assert all(run["by_pixel"]["accuracy"] <= results["ceiling"]["accuracy"] for run in results["runs"])
    assert [results["never_skin"][count] for count in COUNTS[:3]] == [0, expected["tp"] + expected["fn"], 0]


def test_without_test_masks_the_cluster_study_cross_validates():
    report = study_skin_clusters(*TRAIN, DEMO.portrait, schemes=["J48"])
    assert "cross-validation" in report.results["tested_by"]
    (gallery,) = blocks_of(report, Gallery)
    assert [picture.caption for picture in gallery.pictures] == ["astronaut", "8 clusters", "J48"]


def test_evaluate_scores_groups_of_photos_apart(cli, tmp_path):
    model, groups = tmp_path / "skin.model", tmp_path / "groups.csv"
    assert (
        cli("skin", "train", DEMO.train, "--masks", DEMO.train_masks, "-d", model, "--by", "pixels").code == 0
    )
    arguments = ("skin", "evaluate", DEMO.portraits, "--masks", DEMO.portrait_masks, "-l", model, "--json")
    groups.write_text("photo,group\nastronaut.jpg,NASA\nGrace_Hopper,Navy\n")
    results = json.loads(cli(*arguments, "--groups", groups).stdout)
    assert [group["tp"] for group in results["groups"].values()] == [each["tp"] for each in results["images"]]
    assert results["f1"] == pytest.approx(2 / (1 / results["precision"] + 1 / results["recall"]))
    groups.write_text("photo,group\nastronaut.jpg,NASA\n")
    assert "grace_hopper.jpg" in cli(*arguments, "--groups", groups).stderr
