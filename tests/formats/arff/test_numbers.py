"""Numbers are correctly rounded when read, and as short as can be when written. Python is the oracle."""

import decimal
import os
import random

import numpy as np
import pytest

from arfftools.core.table import Attribute, Table
from arfftools.formats.arff.read import read_arff
from arfftools.formats.arff.write import write_arff
from tests.formats.arff.samples import arff

pytestmark = pytest.mark.usefixtures("both_jit_modes")


def sample_size():
    return 5000 if os.environ["ARFFTOOLS_JIT"] == "always" else 150


def doubles():
    rng, count = np.random.default_rng(0), sample_size()
    any_bits = rng.integers(0, 0x7FF << 52, count).view(float)
    edges = [2.0**power for power in range(-1074, 1024)] + [float(f"1e{power}") for power in range(-323, 309)]
    decimals = [round(value, index % 12) for index, value in enumerate(rng.lognormal(0, 9, count).tolist())]
    subnormals = np.arange(1, 60).view(float)
    return np.concatenate(
        [any_bits, edges[:: 5000 // count], decimals, subnormals, -rng.random(count), [0, -0.0]]
    )


def test_numbers_are_written_with_the_fewest_digits_and_read_back(tmp_path):
    values = doubles()
    write_arff(Table([Attribute("x")], values[:, None]), tmp_path / "x.arff")
    written = (tmp_path / "x.arff").read_text().partition("@data")[2].split()
    assert list(map(decimal.Decimal, written)) == [decimal.Decimal(repr(value)) for value in values.tolist()]
    assert read_arff(tmp_path / "x.arff").to_numpy().tobytes() == values.tobytes()


def test_numbers_are_correctly_rounded_even_beside_ties(tmp_path):
    rng, count = random.Random(0), sample_size()
    texts = [f"{rng.getrandbits(rng.randint(1, 100))}e{rng.randint(-360, 310)}" for _ in range(count)]
    texts += [f"{rng.getrandbits(rng.randint(50, 64))}{rng.choice(['', '.5', '.25'])}" for _ in range(count)]
    texts += [
        f"{rng.uniform(-1, 1) * 10 ** rng.randint(0, 12):+.{rng.randint(0, 24)}f}" for _ in range(count)
    ]
    with decimal.localcontext(prec=800):
        for value in doubles()[:count].tolist():
            tie = (decimal.Decimal(value) + decimal.Decimal(np.nextafter(value, 0))) / 2
            texts.append(f"{tie:.{rng.choice([16, 17, 18, 19, 24, 770])}e}")
    texts += ["2.4703282292062327e-324", "2.4703282292062328e-324", "1.7976931348623158e308"]
    texts += ["1.7976931348623159e308", "0." + "0" * 400 + "1e400", "1e" + "9" * 30, "0e999", "-.5E+2", "5."]
    assert read_arff(arff(tmp_path, "x numeric", "\n".join(texts))).column(0).tolist() == list(
        map(float, texts)
    )
