"""`help()` is enough to use every public name, and its examples are true."""

import doctest
import inspect
import re
import shutil
from functools import cached_property

import numpy as np
import pytest

import arfftools
from arfftools import estimators
from arfftools.evaluation.protocols import Protocol
from arfftools.filters.base import Filter, FittedFilter
from arfftools.formats.options import ReadOptions
from arfftools_datasets.demo_photos import demo_photos

PUBLIC = {name: getattr(arfftools, name) for name in arfftools.__all__}
FUNCTIONS = {name: each for name, each in PUBLIC.items() if inspect.isfunction(each)}
CLASSES = [each for each in PUBLIC.values() if inspect.isclass(each)]
ESTIMATORS = [getattr(estimators, name) for name in dir(estimators)]
MAIN_CLASSES = [PUBLIC[name] for name in ("Table", "Attribute", "Model", "Learner", "Evaluation", "Report")]
MAIN_CLASSES += [Protocol, FittedFilter, *ESTIMATORS]
BUILT_BY_USERS = [PUBLIC[name] for name in ("Table", "Attribute", "Recipe", "Window")] + ESTIMATORS
MAIN_NAMES = """read write convert split merge validate sample learner make_filter clusterer classify compare
predict experiment cross_validation segment enroll recognize verify Table Model Learner Evaluation Report"""


def members(cls):
    """The public methods and properties that arfftools gives a class, inherited ones too."""
    for base in cls.__mro__:
        for name, member in vars(base).items() if base.__module__.startswith("arfftools") else ():
            is_code = inspect.isfunction(member) or isinstance(
                member, classmethod | property | cached_property
            )
            if is_code and not name.startswith("_"):
                yield f"{cls.__name__}.{name}", getattr(cls, name)


def lacking(call):
    """The parameters that a docstring does not explain, and "Returns" if it says nothing of the result."""
    text, signature = inspect.getdoc(call) or "", inspect.signature(call)
    headings = re.findall(r"^\**\w+(?:, \**\w+)*$", text.partition("Parameters\n---")[2], re.MULTILINE)
    explained = {"self", *re.findall(r"\w+", " ".join(headings))}
    has_result = inspect.isroutine(call) and signature.return_annotation not in (None, "None")
    is_silent = has_result and not re.search(r"^(Returns|Yields)\n---", text, re.MULTILINE)
    return [name for name in signature.parameters if name not in explained] + ["Returns"] * is_silent


def test_every_public_name_and_method_has_a_docstring():
    own = {name: each.__doc__ for name, each in PUBLIC.items()}
    # A dataclass without a docstring is given its signature as one.
    assert [name for name, text in own.items() if not text or text.startswith(f"{name}(")] == []
    methods = dict(pair for cls in CLASSES + MAIN_CLASSES for pair in members(cls))
    assert [name for name, member in methods.items() if not inspect.getdoc(member)] == []


def test_docstrings_explain_every_parameter_and_the_result():
    calls = {**FUNCTIONS, "Filter.fit": Filter.fit, **{cls.__name__: cls for cls in BUILT_BY_USERS}}
    for name, member in (pair for cls in MAIN_CLASSES for pair in members(cls)):
        if (
            inspect.isroutine(member)
            and callable(member)
            and {*inspect.signature(member).parameters} - {"self"}
        ):
            calls[name] = member
    assert {name: missing for name, call in calls.items() if (missing := lacking(call))} == {}


def test_the_main_names_have_an_example():
    assert [name for name in MAIN_NAMES.split() if ">>> " not in PUBLIC[name].__doc__] == []


def test_help_on_read_explains_every_reading_option():
    words = set(
        re.findall(r"\w+", " ".join(re.findall(r"^\w.*", inspect.getdoc(arfftools.read), re.MULTILINE)))
    )
    assert set(ReadOptions.__annotations__) - words == {"needs"}  # Only arfftools itself passes that one.


def test_docstrings_point_only_to_classes_that_can_be_reached():
    pointers = {
        (name, word)
        for name, each in PUBLIC.items()
        for word in re.findall(r"`([A-Z][a-z]\w+)[`.]", each.__doc__)
    }
    assert pointers
    assert {(name, word) for name, word in pointers if word not in PUBLIC} == set()


def examples():
    found = {**PUBLIC, **dict(pair for cls in CLASSES + MAIN_CLASSES for pair in members(cls))}
    return {name: text for name, each in found.items() if ">>> " in (text := each.__doc__ or "")}


@pytest.fixture(scope="module")
def faces(tmp_path_factory):
    """A gallery of alice and bob, a photo of both, and other pictures that the examples name."""
    folder = tmp_path_factory.mktemp("faces")
    alice, bob = (arfftools.load_image(path) for path in sorted(demo_photos().portraits.iterdir()))
    for name, photo in (("alice", alice), ("bob", bob)):
        x0, y0, x1, y1 = map(int, arfftools.load_detector().detect(photo)[0].box)
        for shift in range(6):
            arfftools.save_image(
                photo[y0 + shift : y1, x0 : x1 - shift], folder / f"gallery/{name}/{shift}.png"
            )
    height = min(len(alice), len(bob))
    arfftools.save_image(np.hstack([alice[:height], bob[:height]]), folder / "group.jpg")
    arfftools.save_image(np.ascontiguousarray(bob[:, ::-1]), folder / "carol.jpg")
    shutil.copy(folder / "gallery/bob/0.png", folder / "crop.png")
    arfftools.enroll(folder / "gallery").save(folder / "users.model")
    return folder


@pytest.mark.parametrize("name", examples())
def test_example_gives_what_it_shows(name, among_examples, request):
    text = examples()[name]
    if re.search(r'"gallery"|"users.model"', text):
        shutil.copytree(request.getfixturevalue("faces"), ".", dirs_exist_ok=True)
    names = {"arfftools": arfftools, "np": np, "iris": arfftools.sample("iris")}
    example, complaints = doctest.DocTestParser().get_doctest(text, names, name, name, 0), []
    doctest.DocTestRunner(verbose=False).run(example, out=complaints.append)
    assert not complaints, "".join(complaints)
