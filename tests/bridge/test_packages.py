"""Add-on packages, tried with a package of one class. It is assembled here, so that no compiler is needed."""

import io
import struct
import warnings
import zipfile

import pytest

import arfftools
from arfftools.bridge.java import java
from arfftools.bridge.packages import classes_in
from arfftools.bridge.worker import in_worker
from arfftools.core.errors import ArffToolsError, Note, SetupError

NAME = "org.example.stumps.AddedStump"


def subclass(name, parent):
    """The class file of `public class name extends parent {}`."""

    def text(value):
        return struct.pack(">BH", 1, len(value)) + value.replace(".", "/").encode()

    constants = [text(name), b"\7\0\1", text(parent), b"\7\0\3", text("<init>"), text("()V")]
    constants += [b"\x0c\0\5\0\6", b"\x0a\0\4\0\7", text("Code")]
    call_super = b"\x2a\xb7\0\x08\xb1"
    code = struct.pack(">HHI", 1, 1, len(call_super)) + call_super + bytes(4)
    constructor = struct.pack(">HHHHHI", 1, 5, 6, 1, 9, len(code)) + code
    start = struct.pack(">IHHH", 0xCAFEBABE, 0, 52, len(constants) + 1) + b"".join(constants)
    return start + struct.pack(">6H", 0x21, 2, 4, 0, 0, 1) + constructor + bytes(2)


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


@pytest.fixture(params=["home", "zips"])
def packages(request, tmp_path):
    jar = zipped({NAME.replace(".", "/") + ".class": subclass(NAME, "weka.classifiers.trees.DecisionStump")})
    if request.param == "zips":
        (tmp_path / "stumps1.0.zip").write_bytes(zipped({"stumps.jar": jar, "Description.props": ""}))
    else:
        (tmp_path / "packages" / "stumps").mkdir(parents=True)
        (tmp_path / "packages" / "stumps" / "stumps.jar").write_bytes(jar)
    yield str(tmp_path)
    arfftools.stop_weka()


def test_a_packages_schemes_and_models_work_only_on_request(packages, tmp_path, monkeypatch):
    weather, saved = arfftools.sample("weather"), tmp_path / "added.model"
    expected = arfftools.learner("DecisionStump").fit(weather).distribution(weather)
    with monkeypatch.context() as patch:
        patch.setenv("ARFFTOOLS_PACKAGES", packages)
        model = arfftools.learner("AddedStump").fit(weather)
        assert model.distribution(weather) == pytest.approx(expected)
        arfftools.save_model(model, saved)
        assert arfftools.load_model(saved).distribution(weather) == pytest.approx(expected)
        arfftools.write(weather, tmp_path / "w.arff")
        line = ["Bagging", "-t", str(tmp_path / "w.arff"), "-print", "-W", NAME]
        assert "Decision Stump" in arfftools.run_weka(line)

    with pytest.raises(ArffToolsError, match="no classifier named 'AddedStump'"):
        arfftools.learner("AddedStump").fit(weather)
    with pytest.raises(ArffToolsError, match=f"(?s){NAME}.*ARFFTOOLS_PACKAGES"):
        arfftools.load_model(saved)


@pytest.mark.parametrize(
    ("scheme", "package"),
    [
        ("LibSVM", "LibSVM"),
        ("Id3", "simpleEducationalLearningSchemes"),
        ("Bagging -W GridSearch", "gridSearch"),
    ],
)
def test_a_known_add_on_names_its_package(scheme, package):
    with pytest.raises(ArffToolsError, match=f"add-on package {package}: set ARFFTOOLS_PACKAGES"):
        arfftools.learner(scheme).fit(arfftools.sample("weather"))


def test_a_folder_without_packages_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("ARFFTOOLS_PACKAGES", str(tmp_path))
    with pytest.raises(ArffToolsError, match="names no folder with Weka packages"):
        arfftools.learner("LMT").fit(arfftools.sample("weather"))


@in_worker
def complain(text):
    java("java.lang.System").err.println(text)


def test_wekas_warnings_become_notes_once():
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always", Note)
        complain("Warning: the class is skewed\n\tat weka.Some.where(Some.java:1)")
        complain("")
    assert [str(each.message) for each in said] == ["Weka says: Warning: the class is skewed"]


def test_a_jars_classes_are_listed_unless_it_is_damaged(tmp_path):
    with zipfile.ZipFile(small := tmp_path / "small.jar", "w") as jar:
        for name in ("a/Été.class", "a/Été$1.class", "a/notes.txt"):
            jar.writestr(name, "")
    assert classes_in(small) == ["a.Été"]
    small.write_bytes(small.read_bytes()[:-80])
    with pytest.raises(SetupError, match="this jar is damaged"):
        classes_in(small)
