"""Errors, hints, notes and help texts name only commands, options, extras and functions that exist."""

import ast
import re
import tomllib

import pytest

import arfftools
from tests.docs.reading import CHECKOUT, commands, flags_of, text_of

OPTIONS_OF_OTHER_PROGRAMS = ("--add-opens", "--class-path", "--enable-native-access")


@pytest.fixture(scope="module")
def sources():
    return {path: ast.parse(text_of(path)) for path in (CHECKOUT / "arfftools").rglob("*.py")}


@pytest.fixture(scope="module")
def named(sources):
    """What a pattern finds in the strings of the source, each with a file that it is in."""
    texts = [
        (path.name, node.value)
        for path, tree in sources.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    ]

    def search(pattern):
        found = {each: file for file, text in texts for each in re.findall(pattern, text)}
        assert found
        return found

    return search


def unknown(found, known):
    return {name: file for name, file in found.items() if name not in known}


def test_options_exist(named):
    known = {"--version", *OPTIONS_OF_OTHER_PROGRAMS}.union(*(flags_of(each) for _, each in commands()))
    assert unknown(named(r"(?<![\w-])--[a-z][a-z-]*[a-z](?![\w-])"), known) == {}


def test_commands_exist(named):
    paths = [path for path, _ in commands()]
    assert (
        unknown(named(r"(?:[:`] ?|run |with |see |use )arfftools ([a-z][\w-]*)"), {p[0] for p in paths}) == {}
    )
    groups = "|".join({path[0] for path in paths if len(path) > 1})
    assert unknown(named(rf"(?:arfftools |`)((?:{groups}) [a-z][\w-]*)"), set(map(" ".join, paths))) == {}


def test_functions_exist(named):
    modules = [path.stem for path in (CHECKOUT / "arfftools").iterdir()]
    assert unknown(named(r"(?<![\w.])arfftools\.([a-z]\w+)"), [*arfftools.__all__, *modules]) == {}


def test_extras_exist(sources):
    asked = {
        node.value.value
        for tree in sources.values()
        for node in ast.walk(tree)
        if isinstance(node, ast.keyword) and node.arg == "extra" and isinstance(node.value, ast.Constant)
    }
    assert asked
    assert asked <= set(tomllib.loads(text_of("pyproject.toml"))["project"]["optional-dependencies"])
