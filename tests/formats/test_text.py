"""Decoding, at any block size."""

import gzip

import pytest

from arfftools.core.errors import DataError, UsageError
from arfftools.formats.text import read_text, utf8_blocks

WESTERN = ["é", "éa", "a,ü\n", "Ñu;€5\r\n", "“x” – ½ ±3°\n", "n\n" + "1,2\n" * 50 + "Zoë", "ß,§,¿,þ\n" * 9]  # noqa: RUF001
OTHER = ["猫", "😊,😀\n", "x\n" + "猫犬" * 40, "Ελλάδα,Россия\n", "a\n\u200b\u2591\u2591§¶\x7f\x01\n"]


@pytest.mark.parametrize("size", [1, 3, 8, 1000])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be", "cp1252"])
def test_ordinary_files_decode_right_however_short(encoding, size, tmp_path):
    for text in WESTERN + OTHER * (encoding != "cp1252"):
        (tmp_path / "t").write_bytes(("\ufeff" * ("16" in encoding) + text).encode(encoding))
        assert b"".join(utf8_blocks(tmp_path / "t", size=size)).decode() == text


def test_an_encoding_can_be_named(tmp_path):
    (tmp_path / "t").write_bytes(gzip.compress("Россия".encode("cp1251")))
    assert read_text(tmp_path / "t", encoding="cp1251") == "Россия"
    with pytest.raises(DataError, match="not utf-8 text throughout"):
        read_text(tmp_path / "t", encoding="utf8")
    with pytest.raises(UsageError, match="not a known text encoding"):
        read_text(tmp_path / "t", encoding="zip")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"a\x81\x8d\n", "not UTF-8, UTF-16 or Windows-1252"),
        ("é\n".encode() + b"." * 50 + b"\xe9\n", "not utf-8 text throughout"),
        (gzip.compress(b"1,2\n" * 99)[:-6], "gzip data is damaged"),
    ],
)
def test_what_cannot_be_decoded_is_an_error(content, cause, tmp_path):
    (tmp_path / "t").write_bytes(content)
    with pytest.raises(DataError, match=cause):
        list(utf8_blocks(tmp_path / "t", size=16))
