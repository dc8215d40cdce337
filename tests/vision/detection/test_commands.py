import csv
import json
import shutil

import numpy as np
import pytest

from arfftools.formats.files import read
from arfftools.learners.factory import learner
from arfftools.vision.images import load_image
from arfftools_datasets.demo_photos import demo_photos


def test_train_then_detect_then_evaluate(cli, signs, tmp_path):
    model, out = tmp_path / "signs.model", tmp_path / "out"
    options = ["--window", "24", "--epochs", "0", "--random-negatives", "400"]
    assert cli("faces", "train", signs.crops, "-n", signs.scenes, "-d", model, *options).code == 0

    detected = cli(
        "faces", "detect", signs.photos, "-l", model, "--json", "-o", out, "--csv", out / "boxes.csv"
    )
    scored = cli("faces", "evaluate", signs.photos, "-l", model, "--json", "--report", out / "report.html")

    records = json.loads(detected.stdout)
    assert [list(record) for record in records] == [["image", "box", "score"]] * 2
    rows = list(csv.reader((out / "boxes.csv").read_text(encoding="utf-8-sig").splitlines()))[1:]
    assert [[row[0], list(map(int, row[1:5])), float(row[5])] for row in rows] == [
        list(one.values()) for one in records
    ]
    x0, y0, _, y1 = records[0]["box"]
    red, green, _ = load_image(out / "far.boxes.jpg")[y0:y1, x0].mean(axis=0)
    assert green > red + 40
    assert json.loads(scored.stdout)["average_precision"] == 1
    assert "HOG glyphs" in (out / "report.html").read_text(encoding="utf-8")


def test_an_unreadable_file_is_named_and_the_rest_are_done(cli, tmp_path):
    (tmp_path / "broken.jpg").write_text("not a photo")
    shutil.copy(demo_photos().portrait, tmp_path / "good.jpg")

    outcome = cli("faces", "detect", tmp_path, "--json")

    assert outcome.code == 1
    assert "broken.jpg" in outcome.stderr
    assert [record["image"] for record in json.loads(outcome.stdout)] == [str(tmp_path / "good.jpg")]


def test_no_output_replaces_an_input(cli, signs, tmp_path):
    photos = [shutil.copy(signs.photos / "far.png", tmp_path / name) for name in ("a.jpg", "a.boxes.jpg")]

    assert cli("faces", "detect", *photos, "-o", tmp_path).code == 2
    assert cli("faces", "detect", photos[0], "--csv", photos[0]).code == 2
    assert {photo.read_bytes() for photo in photos} == {(signs.photos / "far.png").read_bytes()}


def test_finding_nothing_still_gives_json_and_a_csv_header(cli, signs, tmp_path):
    outcome = cli(
        "faces", "detect", signs.scenes, "--threshold", "9", "--json", "--csv", tmp_path / "none.csv"
    )

    assert json.loads(outcome.stdout) == []
    assert (tmp_path / "none.csv").read_text(encoding="utf-8-sig").split() == ["image,x0,y0,x1,y1,score"]


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        (["--cell-size", "5"], 2, "divides"),
        (["--window", "big"], 2, "32x64"),
        (["-d", "."], 1, "folder"),
        (["--lambda", "0"], 2, "above 0"),
        (["--random-negatives", "99999999"], 2, "GiB"),
        (["--window", "200"], 1, "smaller than"),
    ],
)
def test_training_refuses_what_cannot_work(cli, signs, tmp_path, options, code, message):
    outcome = cli("faces", "train", signs.crops, "-n", signs.scenes, "-d", tmp_path / "model", *options)

    assert (outcome.code, message in outcome.stderr, (tmp_path / "model").exists()) == (code, True, False)


def test_extracted_descriptors_teach_a_classifier(cli, signs, tmp_path):
    assert cli("extract", "hog", signs.crops, "-n", signs.scenes, "-o", tmp_path / "hog.arff").code == 0

    table = read(tmp_path / "hog.arff")
    model = learner("LinearSVM").fit(table.take(np.arange(0, 80, 2)))

    assert table.to_numpy().shape == (80, 6 * 6 * 31 + 1)
    assert model.predict(table).tolist() == [1] * 40 + [0] * 40


def test_the_study_shows_what_a_pyramid_is_for(cli, signs):
    data = [signs.crops, "-n", signs.scenes, "-T", signs.photos, "--extra", signs.crops / "0.png"]

    outcome = cli("study", "detection", *data, "--random-negatives", "200", "--json")

    detectors = json.loads(outcome.stdout)["detectors"]
    assert detectors["One scale"]["average_precision"] < detectors["Baseline"]["average_precision"] == 1
    assert {"Cells of 3", "Mirroring", "Extra positives", "Hard negatives", "Whole model"} <= set(detectors)
