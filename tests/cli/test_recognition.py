import json
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np
import pytest

from arfftools.cli.app import run
from arfftools.formats.files import read
from arfftools.vision.images import load_image, save_image
from arfftools.vision.recognition.updating import lock_user_base
from arfftools.vision.recognition.users import load_user_base
from arfftools_datasets.demo_photos import demo_photos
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
    assert "1 face of 1 person, aligned" in cli("faces", "enroll", "more", "-d", "users", "--replace").stderr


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


def bricks():
    y, x = np.indices((200, 200))
    return np.where((y % 20 < 3) | ((x + y // 20 % 2 * 25) % 50 < 3), 200, 90).astype(np.uint8)


def test_pictures_without_a_face_are_refused_by_name(cli, tmp_path):
    cat = np.hstack(
        [load_image(demo_photos().train / "cat_left.jpg"), load_image(demo_photos().test / "cat_right.jpg")]
    )
    for name, pixels in {"wall": bricks(), "brick": bricks()[:60, :50], "cat": cat}.items():
        save_image(pixels, f"gallery/p0/{name}.png")

    outcome = cli("faces", "enroll", "gallery", "-d", "users")

    assert all(f"{name}.png: no face" in outcome.stderr for name in ("wall", "brick", "cat"))
    assert (outcome.code, (tmp_path / "users").exists()) == (1, False)
    assert cli("faces", "enroll", "gallery", "-d", "users", "--cropped", "--method", "eigen").code == 0


def test_every_probe_gets_an_answer_and_is_counted(cli):
    pair = scene({(100, 40): coloured(face(1, 7)), (10, 10): coloured(face(2, 7))})
    save_image(pair, "mixed/p1/pair.png")
    save_image(bricks(), "mixed/p2/wall.png")
    save_image(load_image(demo_photos().portrait), "mixed/stranger.png")
    cli("faces", "enroll", "gallery", "-d", "users")

    outcome = cli("faces", "recognize", "mixed", "-l", "users", "--json", "-o", "named")

    answers = [(row["name"], len(row["matches"]), row.get("truth")) for row in json.loads(outcome.stdout)]
    assert answers == [("p2", 1, None), ("p1", 1, "p1"), (None, 0, "p2"), (None, 1, None)]
    assert "1 of 2 correct" in outcome.stderr
    assert "3 faces: 2 named, 1 unknown; no face in 1 image" in outcome.stderr


def test_runs_at_the_same_time_lose_nobody():
    with ThreadPoolExecutor(3) as pool:
        with lock_user_base("users"):  # So that all of them have started before any can finish.
            runs = [
                pool.submit(run, ["faces", "enroll", f"gallery/p{n}", "--name", f"p{n}", "-d", "users"])
                for n in range(3)
            ]
            assert not wait(runs, timeout=0.5).done
        assert [one.result() for one in runs] == [0, 0, 0]

    assert load_user_base("users").people == ["p0", "p1", "p2"]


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
