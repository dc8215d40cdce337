import json

import pytest

from arfftools.formats.files import read
from arfftools.vision.images import load_image, save_image
from tests.vision.recognition.drawn_faces import coloured, face, scene, write_folders


@pytest.fixture(autouse=True)
def _folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_folders(tmp_path / "gallery", range(5), range(3))
    write_folders(tmp_path / "probes", range(5), [7, 8])
    save_image(scene({(20, 30): coloured(face(50))}), "group.png")


def test_enrolling_again_adds_people_and_only_replace_forgets_them(cli, tmp_path):
    write_folders(tmp_path / "more", [5], [0])
    cli("faces", "enroll", "gallery", "-d", "users", "--method", "eigen", "-n", 6)

    assert "16 faces of 6 people, eigen" in cli("faces", "enroll", "more", "-d", "users").stderr
    assert "1 face of 1 person, elastic" in cli("faces", "enroll", "more", "-d", "users", "--replace").stderr


def test_recognize_lists_matches_counts_them_and_survives_a_bad_file(cli, tmp_path):
    (tmp_path / "probes/p0/broken.png").write_text("not a picture")
    cli("faces", "enroll", "gallery", "-d", "users")

    outcome = cli("faces", "recognize", "probes", "-l", "users", "--top", 2, "--json", "-o", "named")

    rows = json.loads(outcome.stdout)
    assert [row["matches"][0]["name"] for row in rows] == [f"p{n // 2}" for n in range(10)]
    assert all(row["matches"][0]["distance"] < row["matches"][1]["distance"] for row in rows)
    assert "10 of 10 correct" in outcome.stderr
    assert (outcome.code, "broken.png" in outcome.stderr) == (1, True)
    assert len(list((tmp_path / "named").iterdir())) == 10


def test_verify_uses_the_stored_threshold(cli):
    cli("faces", "enroll", "gallery", "-d", "users", "--method", "fisher")
    chosen = json.loads(cli("faces", "threshold", "probes", "-l", "users", "-d", "users", "--json").stdout)

    verdict = json.loads(cli("faces", "verify", "probes/p1/7.png", "p1", "-l", "users", "--json").stdout)

    assert (verdict["accepted"], verdict["threshold"]) == (True, chosen["threshold"])
    assert cli("faces", "verify", "probes/p1/7.png", "p2", "-l", "users", "--check").code == 1


def test_eigen_find_and_morph_share_a_face_space(cli, tmp_path):
    cli(
        "faces",
        "eigen",
        "gallery",
        "-n",
        4,
        "--size",
        "24x28",
        "-d",
        "space",
        "-o",
        "out",
        "--project",
        "probes/p0",
    )
    found = cli(
        "faces", "find", "group.png", "-l", "space", "-o", "out", "--crop", "--json", "--report", "f.html"
    )
    cli(
        "faces",
        "morph",
        "gallery/p0/0.png",
        "gallery/p1/0.png",
        "-l",
        "space",
        "--at",
        0.5,
        "-o",
        "out/half.png",
    )

    assert json.loads(found.stdout)[0]["box"] == pytest.approx([20, 30, 67, 85], abs=5)
    assert load_image("out/half.png").shape == (28, 24, 3)
    names = {path.name for path in (tmp_path / "out").iterdir()}
    assert {"mean.png", "eigenface_004.png", "7.reconstructed.png", "group.face1.png"} <= names
    assert "without colour" in (tmp_path / "f.html").read_text(encoding="utf-8")


def test_morph_never_overwrites_a_face(cli):
    cli("faces", "eigen", "gallery", "-d", "space")

    outcome = cli("faces", "morph", "group.png", "group.png", "-l", "space", "--at", 0, "-o", "group.png")

    assert (outcome.code, load_image("group.png").shape) == (2, (150, 260, 3))


def test_extract_writes_a_pair_with_one_header(cli):
    cli("extract", "eigenfaces", "gallery", "--first", 2, "-n", 3, "-o", "a.arff", "--test-out", "b.arff")

    train, test = read("a.arff"), read("b.arff")
    assert (train.values.shape, test.values.shape, train.attributes) == ((10, 4), (5, 4), test.attributes)


def test_the_study_shows_mistakes_and_agrees_with_weka(cli, tmp_path):
    save_image(face(1, 9), "probes/p0/mislabelled.png")
    options = ("-T", "probes", "--photos", "group.png", "--splits", 2, "--json", "--report", "study.html")

    results = json.loads(cli("study", "recognition", "gallery", *options).stdout)

    assert results["methods"]["elastic"]["correct"] == 10
    assert list(results["sizes"]) == ["10", "15", "20", "25"]
    assert results["weka"]["largest_difference"] < 1e-6
    assert results["weka"]["native_ibk"] == results["weka"]["weka_ibk"]
    assert "wrong p1" in (tmp_path / "study.html").read_text(encoding="utf-8")


def test_no_other_model_is_saved_over_a_user_base(cli, tmp_path):
    cli("faces", "enroll", "gallery", "-d", "users")
    before = (tmp_path / "users").read_bytes()

    assert "would lose the people" in cli("faces", "eigen", "gallery", "-d", "users").stderr
    assert (tmp_path / "users").read_bytes() == before
    assert "faces eigen" in cli("faces", "find", "group.png", "-l", "users").stderr


def test_names_are_drawn_or_numbered_and_a_speck_is_not_named(cli, tmp_path):
    for folder in ("gallery", "probes"):
        (tmp_path / folder / "p0").rename(tmp_path / folder / "José")
        (tmp_path / folder / "p1").rename(tmp_path / folder / "李明")
    save_image(face(0)[:1, :1], "probes/speck.png")
    cli("faces", "enroll", "gallery", "-d", "users")

    said = cli("faces", "recognize", "probes", "-l", "users", "-o", "named").stderr

    assert "pictures: #1 is 李明\n" in said
    assert "speck.png: an image of 1 x 1 pixels is too small" in said


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("recognize probes/p0/7.png -l users", ["users", "7.png"]),
        ("threshold probes -l users", ["users", "probes"]),
        ("find group.png -l space --min-scale 0.9", ["space", "group.png", "min_scale"]),
    ],
)
def test_reports_record_their_model_and_inputs(cli, tmp_path, command, expected):
    cli("faces", "enroll", "gallery", "-d", "users")
    cli("faces", "eigen", "gallery", "-d", "space")

    cli("faces", *command.split(), "--report", "run.json")

    record = json.loads((tmp_path / "run.json").read_text())["report"]["provenance"]
    assert set(expected) <= {*record["inputs"], *record["options"]}
