"""Full disks, damaged files and odd names give our own errors, and leave nothing behind."""

import gzip
import json
import os
import signal
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

import arfftools

pytestmark = [pytest.mark.usefixtures("here"), pytest.mark.skipif(os.name == "nt", reason="POSIX's mishaps")]


@pytest.mark.parametrize("ending", ["arff", "xrff", "csv", "xlsx", "parquet", "libsvm", "arff.gz"])
def test_a_write_that_runs_out_of_room_leaves_nothing(cli, ending):
    import resource

    arfftools.write(arfftools.from_numpy(np.random.default_rng(0).random((500, 3))), "big.parquet")
    table, before = arfftools.read("big.parquet"), set(Path().iterdir())
    arfftools.write(table.take([0]), f"warm.{ending}")  # Imports write files too.
    Path(f"warm.{ending}").unlink()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (4000, limits[1]))
    try:
        with pytest.raises(arfftools.DataError, match=f"out.{ending}: cannot write: File too large"):
            arfftools.write(table, f"out.{ending}")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert set(Path().iterdir()) == before


@pytest.mark.parametrize(
    "command",
    [
        "info loop.arff",
        "info loop.parquet",
        "info loop.csv",
        "convert c45.data loop.arff",
        "convert c45.data loop.csv/a.arff",
        "split c45.data -o loop.csv",
        "classify ZeroR -t c45.data -x 2 -d loop.csv",
        "predict -l loop.csv c45.data",
        "report loop.csv",
        "segment loop.csv -o loop.arff",
    ],
)
def test_a_loop_of_links_is_an_error(cli, command):
    for name in ("loop.arff", "loop.parquet", "loop.csv"):
        Path(name).symlink_to(name)

    outcome = cli(*command.split())

    assert (outcome.code, "loop." in outcome.stderr) == (1, True)


@pytest.mark.parametrize("name", ["a\x1b[2J\x9b", os.fsdecode(b"caf\xe9")])
def test_odd_file_names_work_and_never_reach_the_terminal_raw(cli, name):
    for command in (
        "convert keel_null.dat {}.csv",
        "convert {}.csv {}.parquet",
        "convert {}.parquet {}.arff",
        "info {}.csv",
        "validate {}.csv",
        "diff {}.csv c45.data",
        "classify ZeroR -t {}.csv -x 2 --report {}.json --report {}.html",
        "experiment ZeroR -t {}.csv -x 2",
        "info {}.xrff",
    ):
        outcome = cli(*(word.replace("{}", name) for word in command.split()))
        assert outcome.code == int("xrff" in command), outcome.stderr
        assert (outcome.stdout + outcome.stderr).replace("\n", "").replace("\t", "").isprintable(), command


def test_a_damaged_model_is_refused_or_unharmed(cli):
    cli("classify", "J48", "-t", "c45.data", "-x", 2, "-d", "m")
    content, expected = Path("m").read_bytes(), arfftools.load_model("m").describe()
    for at in range(0, len(content), 7):
        Path("damaged").write_bytes(content[:at] + bytes([content[at] ^ 0x81]) + content[at + 1 :])
        try:
            assert arfftools.load_model("damaged").describe() == expected
        except arfftools.DataError:
            continue


def damaged_copies(node):
    for key in range(len(node)) if isinstance(node, list) else list(node) if isinstance(node, dict) else ():
        kept = node[key]
        for node[key] in (None, "x", -1, [], [[]], {}):
            yield
        node[key] = kept
        yield from damaged_copies(kept)


def test_a_damaged_run_file_is_refused_or_shown(cli):
    cli("cluster", "SimpleKMeans", "-t", "c45.data", "-c", "last", "--report", "run.json")
    document = json.loads(Path("run.json").read_text())
    for _ in islice(damaged_copies(document), 0, None, 5):
        Path("damaged.json").write_text(json.dumps(document))
        for outcome in (cli("report", "damaged.json"), cli("report", "damaged.json", "-o", "page.html")):
            assert outcome.code == 0 or outcome.stderr.startswith("error: damaged.json: ")


def test_gzips_and_pngs_checksums_are_checked():
    arfftools.write(arfftools.read("c45.data"), "a.arff")
    packed = gzip.compress(Path("a.arff").read_bytes(), compresslevel=0)
    Path("a.arff.gz").write_bytes(packed.replace(b"20,1", b"29,1"))
    arfftools.save_image(np.zeros((4, 4), np.uint8), "a.png")
    content = bytearray(Path("a.png").read_bytes())
    content[content.index(b"IEND") - 5] ^= 1
    Path("a.png").write_bytes(content)

    for load, name in ((arfftools.read, "a.arff.gz"), (arfftools.load_image, "a.png")):
        with pytest.raises(arfftools.DataError, match="damaged"):
            load(name)


def test_closing_the_terminal_leaves_no_draft():
    command = [sys.executable, "-m", "arfftools", "convert", "-", "out.arff", "--from", "arff"]
    hang_up_works = lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)  # noqa: E731 - nohup would have it ignored
    with subprocess.Popen(command, stdin=subprocess.PIPE, preexec_fn=hang_up_works) as process:
        while not list(Path().glob(".*.part")) and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(signal.SIGHUP)
        assert process.wait(30) == 128 + signal.SIGHUP
    assert not list(Path().glob("*out.arff*"))
