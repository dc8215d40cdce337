"""The command line of a clusterer: training rows, perhaps test rows, and perhaps a class to compare with."""

from collections.abc import Iterable

from arfftools.core.scheme import CLUSTERER, NotNativeError
from arfftools.evaluation.cluster_evaluation import clustering_text, evaluate_clustering
from arfftools.formats.arff.weka_text import value_text
from arfftools.weka_command.arguments import Arguments, read_arff
from arfftools.weka_command.predictions import shown_columns


def main(arguments: Arguments) -> Iterable[str]:
    train_path, test_path = arguments.needed("-t"), arguments.text("-T")
    position, columns = arguments.text("-c"), arguments.text("-p")
    twin = arguments.scheme(CLUSTERER)
    if position and (test_path or columns):
        raise NotNativeError("Weka has rules of its own for a class beside these options")
    train, test = read_arff(train_path, position), read_arff(test_path, "") if test_path else None
    clustering = twin.fit(train.select(train.feature_indices))
    if not columns:
        tested = None if test is None else evaluate_clustering(clustering, test)
        return [
            clustering_text(clustering, evaluate_clustering(clustering, train, is_training=True), tested),
            "\n",
        ]
    table = train if test is None else test
    shown = table.select(shown_columns(columns, table))
    lines = []
    for row, (cluster, values) in enumerate(
        zip(clustering.assign(table), shown.to_numpy().tolist(), strict=True)
    ):
        beside = ",".join(map(value_text, shown.attributes, values))
        lines.append(f"{row} {cluster} {f'({beside})' if values else ''}\n")
    return [*lines, "\n"]
