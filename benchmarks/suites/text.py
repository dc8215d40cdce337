"""Text, sparse rows and SMOTE, beside Weka, scikit-learn and imbalanced-learn.

The texts are the 1,554 articles of Weka's ReutersGrain. CountVectorizer gets Weka's delimiters and
keeps as many words. The sparse file is seeded: 12,000 rows of about 45 counts among 20,000 words. Its figures
are those of the whole `classify` process with 10 folds, once its kernels are compiled.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from imblearn.over_sampling import SMOTE
from sklearn.feature_extraction.text import CountVectorizer

from arfftools import Attribute, Table, make_filter, read, write
from arfftools.core.sparse import SparseRows
from benchmarks.harness import Bench, Figure, Race, best_time, cli_cost, weka_time


def run(bench: Bench) -> Iterator[Race | Figure]:
    reuters = read(bench.data / "arff/real/weka/ReutersGrain-train.arff")
    texts = [reuters.attributes[0].labels[int(code)] for code in reuters.column(0)]
    for work, options, longest in (("words", "-C", 1), ("1- to 3-grams", "-C -tokenizer NGramTokenizer", 3)):
        ours, weka = (
            make_filter(f"StringToWordVector {options}", engine=each) for each in ("native", "weka")
        )
        rival = CountVectorizer(
            lowercase=False,
            token_pattern=r"""[^ \r\n\t.,;:'"()?!]+""",
            ngram_range=(1, longest),
            max_features=len(ours.fit(reuters).output.attributes) - 1,
        )
        peers = {
            "Weka": weka_time(partial(weka.fit, reuters)),
            "scikit-learn": best_time(partial(rival.fit_transform, texts)),
        }
        seconds = best_time(partial(ours.fit, reuters))
        yield Race(f"StringToWordVector, {work}", seconds, peers, {"Weka": 10, "scikit-learn": 3})
    for name in ("spambase", "waveform5000"):
        table = read(bench.data / f"arff/real/uci/{name}.arff")
        labels = table.class_values().astype(int)
        smallest = int(np.bincount(labels).argmin())
        rival = SMOTE(sampling_strategy={smallest: 2 * int((labels == smallest).sum())}, random_state=1)
        theirs = best_time(partial(rival.fit_resample, table.to_numpy()[:, :-1], labels))
        ours = best_time(partial(make_filter("SMOTE").fit, table))
        yield Race(f"SMOTE on {name}", ours, {"imbalanced-learn": theirs}, {"imbalanced-learn": 2})
    write(_word_counts(), path := bench.scratch / "words.arff")
    for scheme in ("NaiveBayes", "IBk", "J48"):
        cli_cost("classify", scheme, "-t", path, "--split", 50)
        cost = cli_cost("classify", scheme, "-t", path, "-x", 10)
        yield Figure(f"{scheme} on 12,000 x 20,000 sparse", cost.seconds, "s")
        yield Figure(f"{scheme} on the same: peak memory", cost.peak_megabytes, "MB", at_most=500)


def _word_counts(rows: int = 12_000, width: int = 20_000) -> Table:
    rng = np.random.default_rng(0)
    labels, shares = rng.integers(2, size=rows), 1 / np.arange(5, width + 5)
    words = rng.choice(width, (rows, 50), p=shares / shares.sum())
    words[:, :5] = rng.integers(100, 200, (rows, 5)) + 100 * labels[:, None] * (rng.random((rows, 5)) < 0.6)
    starts = np.arange(rows + 1) * (width + 1)
    places = np.append(starts[:-1, None] + words, starts[:-1][labels == 1] + width)
    places, counts = np.unique(places, return_counts=True)
    columns = (places % (width + 1)).astype(np.int32)
    values = SparseRows(counts.astype(float), columns, np.searchsorted(places, starts), width + 1)
    return Table([*(Attribute(f"w{at}") for at in range(width)), Attribute.nominal("class", "ab")], values)
