import pytest
from pypdf import PdfReader

from arfftools.core.errors import DataError
from arfftools.report.blocks import Discussion, Paragraph
from arfftools.report.content import Section
from arfftools.studies.discussion import Answers
from arfftools_datasets.demo_photos import demo_photos

SECTIONS = [
    Section("Cell size", [Paragraph("Figures."), Discussion("Why?")]),
    Section("Thresholds", [Paragraph("More figures."), Discussion("Which?")]),
    Section("Discussion", [Discussion("And so?")]),
]


def placed(tmp_path, text, encoding="utf-8"):
    (tmp_path / "words.txt").write_bytes(text.encode(encoding))
    sections = Answers.read(tmp_path / "words.txt").placed_in(SECTIONS)
    return [(section.title, [block.text for block in section.blocks]) for section in sections]


def test_without_a_file_the_blank_lines_stay():
    assert Answers.read(None).placed_in(SECTIONS) == SECTIONS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_text_goes_under_its_heading_and_none_is_lost(tmp_path, encoding):
    text = "One\r\nthought, café.\r\n\r\n- a\r\n- b\r\n# 3. CELL size\r\nFiner.\r\n## Sources\r\nA book."
    assert placed(tmp_path, text, encoding) == [
        ("Cell size", ["Figures.", "Finer."]),
        ("Thresholds", ["More figures."]),
        ("Discussion", ["One thought, café.", "- a", "- b"]),
        ("Sources", ["A book."]),
    ]


def test_unwrapped_lines_are_paragraphs(tmp_path):
    assert placed(tmp_path, f"{'word ' * 30}\nNext.")[-1][1] == [("word " * 30).strip(), "Next."]


@pytest.mark.parametrize("text", ["", "\n \n", "{\\rtf1 words}"])
def test_a_file_without_plain_words_is_refused(tmp_path, text):
    with pytest.raises(DataError):
        placed(tmp_path, text)


def test_markup_stays_text_in_the_pdf(cli, tmp_path):
    demo, words = demo_photos(), "Wood *fools* #it <b>$x$</b>."
    (tmp_path / "words.txt").write_text(words)
    data = (demo.train, "--masks", demo.train_masks, "-T", demo.portrait, "--scheme", "InfoGainTree")
    output = ("--discussion", tmp_path / "words.txt", "--report", tmp_path / "study.pdf")
    assert cli("study", "skin-clusters", *data, "--space", "rgb", *output).code == 0
    assert any(words in page.extract_text() for page in PdfReader(tmp_path / "study.pdf").pages)


@pytest.mark.parametrize(
    "study",
    [
        "segmentation photos",
        "recognition people",
        "detection crops -n scenes -T photos",
        "skin-pixels photos --masks masks -T test",
        "skin-clusters photos --masks masks -T test",
    ],
)
def test_every_study_reads_the_file_before_its_long_work(cli, tmp_path, study):
    (tmp_path / "words.txt").touch()
    assert (
        "discussion is empty" in cli("study", *study.split(), "--discussion", tmp_path / "words.txt").stderr
    )
