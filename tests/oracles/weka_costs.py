"""Cost matrices as Weka reads them."""

from arfftools.bridge.java import java
from arfftools.bridge.worker import in_worker


@in_worker
def weka_costs(source, size):
    """The cells of a file or an inline matrix, and how Weka writes them inline."""
    matrices, reader = java("weka.classifiers.CostMatrix"), java("java.io.FileReader")
    if source.startswith("["):
        matrix = matrices.parseMatlab(source)
    else:
        try:
            matrix = matrices(reader(source))
        except java("java.lang.Exception"):  # Weka's command line then tries the older form.
            matrix = matrices(size)
            matrix.readOldFormat(reader(source))
    cells = [[float(matrix.getElement(row, column)) for column in range(size)] for row in range(size)]
    return cells, str(matrix.toMatlab())
