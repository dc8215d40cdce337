"""The manual's examples run, its commands and links exist, and it leaves nothing out."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer

import arfftools
from arfftools.cli.app import app
from arfftools.vision.pixel_samples import extract_pixels
from arfftools_datasets.demo_photos import demo_photos

CHECKOUT = Path(__file__).parents[2]
PAGES = [CHECKOUT / "README.md", CHECKOUT / "reports/README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]


def text_of(page):
    return (CHECKOUT / page).read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text_of(page), re.MULTILINE | re.DOTALL)


def commands(group=None, path=()):
    group = group or typer.main.get_command(app)
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        is_group = hasattr(command, "list_commands")
        yield from commands(command, (*path, name)) if is_group else [((*path, name), command)]


def check_example(line, known):
    words = shlex.split(re.split(r" [|>#]| && ", line)[0])[1:]
    path = next((path for path in known if tuple(words[: len(path)]) == path), None)
    assert path or words[0].startswith("-") or "--help" in words, line
    if path:
        flags = {"--help"}.union(*([*option.opts, *option.secondary_opts] for option in known[path].params))
        assert {word for word in words if re.fullmatch(r"--?[A-Za-z][\w-]*", word)} <= flags, line


@pytest.fixture(scope="module")
def example_files(tmp_path_factory):
    folder, photos = tmp_path_factory.mktemp("examples"), demo_photos()
    for name in ("train", "train_masks", "test", "test_masks"):
        shutil.copytree(getattr(photos, name), folder / name)
    shutil.copy(photos.portrait, folder / "photo.jpg")
    for part in ("train", "test"):
        pixels = extract_pixels(folder / part, folder / f"{part}_masks", skin=500, other=500)
        arfftools.write(pixels, folder / f"{part}.arff")
    return folder


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_python_examples_run(page, example_files, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(example_files, tmp_path / "work"))
    names = {"__name__": "example"}
    for block in blocks(page, "python"):
        exec(compile(block, page.name, "exec"), names)
    assert len(names) > 2


def test_examples_use_real_commands_and_options():
    known = dict(commands())
    scripts = [block.replace("\\\n", " ") for page in PAGES for block in blocks(page, "sh")]
    scripts += [command.help.replace("Example: ", "\n") for command in known.values()]
    lines = [line for script in scripts for line in re.findall(r"^\s*(arfftools .*)", script, re.MULTILINE)]
    assert len(lines) > len(known)
    for line in lines:
        check_example(line, known)


def test_every_command_and_public_name_is_documented():
    assert [path for path, _ in commands() if f"`{' '.join(path)}`" not in text_of("docs/commands.md")] == []
    assert [name for name in arfftools.__all__ if f"`{name}" not in text_of("docs/python.md")] == []
    assert all(getattr(arfftools, name).__doc__ for name in arfftools.__all__)


def test_links_lead_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!http)([^)]+)\)", text_of(page))]
    assert links
    for page, link in links:
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), (page.name, link)
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(target), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
            assert anchor in anchors, (page.name, link)
