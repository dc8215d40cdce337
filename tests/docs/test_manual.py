"""The manual's examples run, its commands and links exist, and it leaves nothing out."""

import re
import runpy
import shlex

import pytest

import arfftools
from arfftools import estimators
from tests.docs.reading import CHECKOUT, PAGES, blocks, commands, flags_of, text_of

# These pages fetch their own data, so a reader can paste them into an empty folder.
SELF_CONTAINED = ["tutorial", "recipes"]
# These need the files that the tutorial leaves. A block marked `shell` is for a reader's own, and is not run.
ON_SAMPLES = ["arff", "associations", "clustering", "commands", "data", "evaluation", "experiments"]
ON_SAMPLES += ["filters", "functions", "learners", "rules", "seeing", "selection", "sklearn", "text"]
ON_SAMPLES += ["trees", "weka"]


def command_lines(script):
    """The arguments of each arfftools command in a shell script."""
    lines = re.findall(r"^\s*arfftools (.*)", script.replace("\\\n", " "), re.MULTILINE)
    return [shlex.split(re.split(r" [|>#]| && ", line)[0]) for line in lines]


def check_example(words, known):
    path = next((path for path in known if tuple(words[: len(path)]) == path), None)
    assert path or words[0].startswith("-") or "--help" in words, words
    if path and path != ("weka",):  # What follows `weka` is in Weka's own language.
        assert {word for word in words if re.fullmatch(r"--?[A-Za-z][\w-]*", word)} <= flags_of(
            known[path]
        ), words


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_python_examples_run(page, among_examples):
    names = {"__name__": "example"}
    for block in blocks(page, "python"):
        exec(compile(block, page.name, "exec"), names)
    assert len(names) > 2


@pytest.mark.parametrize("page", SELF_CONTAINED + ON_SAMPLES)
def test_shell_examples_run(page, cli, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    if page in ON_SAMPLES:
        request.getfixturevalue("among_examples")
    examples = command_lines("".join(blocks(f"docs/{page}.md", "sh")))
    assert examples
    for words in examples:
        outcome = cli(*words)
        assert outcome.code == 0, (words, outcome.stderr)


def test_examples_use_real_commands_and_options():
    known = dict(commands())
    scripts = [block for page in PAGES for language in ("sh", "shell") for block in blocks(page, language)]
    scripts += [
        span for page in PAGES for span in re.findall(r"`(arfftools (?!COMMAND)[^`]+)`", text_of(page))
    ]
    scripts += [command.help.replace("Example: ", "\n") for command in known.values()]
    examples = [words for script in scripts for words in command_lines(script)]
    assert len(examples) > len(known)
    for words in examples:
        check_example(words, known)


def test_pages_name_only_functions_and_options_that_exist():
    prose = "".join(text_of(page) for page in PAGES)
    modules = [path.stem for path in (CHECKOUT / "arfftools").iterdir()]
    assert set(re.findall(r"(?<![\w./])arfftools\.(\w+)", prose)) <= {*arfftools.__all__, *modules}
    flags = set().union(*(flags_of(command) for _, command in commands()))
    assert set(re.findall(r"`(--[a-z][\w-]*)", prose)) <= flags


def test_the_estimators_in_the_manual_are_those_that_exist():
    table = text_of("docs/sklearn.md").partition("| Regressor only |")[2].partition("\n\n")[0]
    listed = {
        stem + ending
        for row in table.splitlines()[2:]
        for cell, endings in zip(
            row.split("|")[2:5], ("Classifier Regressor", "Classifier", "Regressor"), strict=True
        )
        for stem in re.findall(r"`(\w+)`", cell)
        for ending in endings.split()
    }
    assert listed == set(dir(estimators))


def test_the_page_of_schemes_is_up_to_date():
    made = runpy.run_path(str(CHECKOUT / "docs/make_schemes_page.py"))["page"]()
    assert text_of("docs/schemes.md") == made, "run: python docs/make_schemes_page.py"


def test_every_command_and_public_name_is_documented():
    assert [path for path, _ in commands() if f"`{' '.join(path)}`" not in text_of("docs/commands.md")] == []
    assert [name for name in arfftools.__all__ if f"`{name}" not in text_of("docs/python.md")] == []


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
