import threading

import pytest

from arfftools.formats.read_ahead import read_ahead


@pytest.mark.parametrize("threads", ["1", "2"])
@pytest.mark.parametrize("count", [0, 1, 2, 5])
def test_an_error_comes_after_the_items_before_it(threads, count, monkeypatch):
    monkeypatch.setenv("ARFFTOOLS_THREADS", threads)

    def failing():
        yield from range(count)
        raise ValueError("damaged")

    seen = []
    with pytest.raises(ValueError, match="damaged"):
        seen.extend(read_ahead(failing()))

    assert seen == list(read_ahead(iter(range(count)))) == list(range(count))


def test_only_longer_inputs_use_another_thread(monkeypatch):
    monkeypatch.setenv("ARFFTOOLS_THREADS", "2")
    threads = list(read_ahead(threading.current_thread() for _ in range(4)))

    assert [thread is threading.current_thread() for thread in threads] == [True, True, False, False]
