import errno
import os
import zipfile

import numpy as np
import pytest

from arfftools import DataError
from arfftools.core.archive import Archive, open_archive, write_archive
from arfftools.core.atomic import atomic_output, write_bytes

ARCHIVE = Archive(
    "toy model", 1, {"name": "é"}, {"weights": np.arange(6.0).reshape(2, 3).T, "one": np.int8(1)}
)


@pytest.mark.parametrize(
    ("fault", "seen"),
    [(OSError(errno.ENOSPC, "No space left"), DataError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_write_that_fails_leaves_the_old_file_and_nothing_else(tmp_path, fault, seen):
    def write_half():
        with atomic_output(path) as stream:
            stream.write(b"half")
            raise fault

    (path := tmp_path / "data").write_bytes(b"old")
    with pytest.raises(seen):
        write_half()
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


@pytest.mark.skipif(os.name != "posix", reason="POSIX links and permissions")
def test_replacing_a_file_keeps_its_links_and_its_privacy(tmp_path):
    (real := tmp_path / "real").touch(mode=0o600)
    (link := tmp_path / "link").symlink_to(real)
    write_bytes(link, b"new")
    assert (link.is_symlink(), real.read_bytes(), real.stat().st_mode & 0o777) == (True, b"new", 0o600)


def load(path, kind="toy model", newest_version=1):
    with open_archive(path, kind, newest_version=newest_version) as archive:
        return archive.fields["name"], archive.arrays["weights"].tolist(), archive.arrays["one"].shape


def test_an_archive_opens_only_whole_and_as_its_own_kind(tmp_path):
    write_archive(ARCHIVE, path := tmp_path / "model")
    assert load(path) == ("é", [[0, 3], [1, 4], [2, 5]], ())
    with pytest.raises(DataError, match="this is a toy model"):
        load(path, kind="face detector")
    with pytest.raises(DataError, match="newer"):
        load(path, newest_version=0)
    content = path.read_bytes()
    for length in range(0, len(content), 7):
        path.write_bytes(content[:length])
        with pytest.raises(DataError, match="damaged"):
            load(path)


def test_a_pickled_array_is_never_loaded(tmp_path):
    write_archive(ARCHIVE, path := tmp_path / "model")
    with zipfile.ZipFile(path, "a") as bundle, bundle.open("objects.npy", "w") as member:
        np.save(member, np.array([{}], dtype=object))
    with pytest.raises(DataError, match="damaged"):
        load(path)
