"""A call gives each of its notes once."""

import warnings

import pytest

import arfftools
from tests.evaluation.samples import sample_table


def notes_of(call):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("default", arfftools.Note)
        call()
    return [each for each in caught if each.category is arfftools.Note]


@pytest.fixture(autouse=True)
def two_threads_in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ARFFTOOLS_THREADS", "2")


def test_threads_give_a_note_once_and_at_the_callers_line():
    (said,) = notes_of(lambda: arfftools.experiment(["J48 -C 0.6"], sample_table(0), runs=6, folds=2))
    assert "-C above 0.5" in str(said.message)
    assert said.filename == __file__


def test_a_second_reading_is_silent_even_if_the_warning_filters_changed(tmp_path, monkeypatch):
    from arfftools.studies import experiment_data

    rows = "".join(f"{row}%,{row % 4},{'xy'[row % 3 == 0]}\n" for row in range(24))
    (tmp_path / "shares.csv").write_text(f"share,batch,class\n{rows}")
    # Importing a library, such as numba for a first compilation, changes them.
    monkeypatch.setattr(
        experiment_data, "positive_index", lambda *_: warnings.filterwarnings("ignore", "x") or 0
    )

    def run():
        arfftools.experiment(["ZeroR"], "shares.csv", runs=2, folds=2, group="batch", positive="x")

    assert ["read as a fraction" in str(each.message) for each in notes_of(lambda: (run(), run()))] == [
        True
    ] * 2
