"""Standard streams that take only text, as in a notebook."""

import io
import sys

import pytest

import arfftools

TABLE = arfftools.Table([arfftools.Attribute.nominal("été", ["é", "b"])], [[0], [1]], relation="r")


@pytest.mark.parametrize("kind", ["arff", "csv", "xrff", "libsvm"])
def test_what_is_printed_is_what_a_file_would_hold(kind, tmp_path, monkeypatch):
    arfftools.write(TABLE, path := tmp_path / f"a.{kind}")
    monkeypatch.setattr(sys, "stdout", printed := io.StringIO())
    arfftools.write(TABLE, "-", format=kind)
    assert printed.getvalue().encode() == path.read_bytes()


@pytest.mark.parametrize("kind", ["xlsx", "parquet"])
def test_a_format_that_is_not_text_is_refused(kind, monkeypatch):
    monkeypatch.setattr(sys, "stdout", printed := io.StringIO())
    with pytest.raises(arfftools.UsageError, match="takes only text"):
        arfftools.write(TABLE, "-", format=kind)
    assert printed.getvalue() == ""


def test_text_can_be_read_too(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("@relation r\n@attribute été {é,b}\n@data\né\nb\n"))
    assert arfftools.read("-").attributes == TABLE.attributes
