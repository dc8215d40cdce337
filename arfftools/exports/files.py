"""Exporting a model in the form that a file's name asks for."""

from pathlib import Path

from arfftools.core.atomic import PathLike, write_bytes
from arfftools.core.errors import UsageError
from arfftools.core.learning import Model
from arfftools.core.scheme import Scheme
from arfftools.exports.drawings import tree_dot, tree_svg
from arfftools.exports.logic import RuleLogic, TreeLogic
from arfftools.exports.model_logic import logic_of
from arfftools.exports.python_code import python_code
from arfftools.exports.sql_code import sql_code
from arfftools.learners.filtered import FilteredModel
from arfftools.learners.meta.filtered_classifier import FilteredClassifierModel
from arfftools.learners.saved import load_model
from arfftools.learners.weka_graph import Outline

_TREES = "J48, InfoGainTree, REPTree, RandomTree, DecisionStump and M5P"
_RULES = "OneR, PART, JRip and ZeroR"


def export(model: Model | PathLike, path: PathLike, *, table: str = "data") -> None:
    """Draw a whole tree, or write a tree or a list of rules as code that predicts without arfftools.

    Parameters
    ----------
    model
        A fitted model, or the file of a saved one.
    path
        Ends in .svg or .dot for a drawing, or in .sql or .py for code. The code begins with how to use it.
    table
        The table that the SQL query reads.

    Examples
    --------
    >>> tree = arfftools.learner("J48").fit(iris)
    >>> arfftools.export(tree, "tree.svg")
    >>> arfftools.export(tree, "iris.sql", table="flowers")
    """
    ending = Path(path).suffix.lower()
    if ending not in (".svg", ".dot", ".sql", ".py"):
        raise UsageError("cannot export to this kind of file", where=path, hint="use .svg, .dot, .sql or .py")
    fitted = model if isinstance(model, Model) else load_model(model)
    if ending in (".svg", ".dot"):
        text = (tree_svg if ending == ".svg" else tree_dot)(_outline(fitted))
    else:
        text = sql_code(_logic(fitted), table) if ending == ".sql" else python_code(_logic(fitted))
    write_bytes(path, text.encode())


def _outline(model: Model) -> Outline:
    base = model.base if isinstance(model, FilteredModel) else model
    outline: Outline | None = base.outline() if hasattr(base, "outline") else None
    if outline is None:
        raise UsageError(
            f"{_name(model)} has no tree to draw",
            hint=f"{_TREES} can be drawn, as can the trees that Weka draws; {_RULES} export to .sql and .py",
        )
    return outline


def _logic(model: Model) -> TreeLogic | RuleLogic:
    if logic := logic_of(model):
        return logic
    can = f"the native {_TREES}, and {_RULES}, can"
    if isinstance(model, FilteredModel | FilteredClassifierModel):
        hint = f"{can}, behind no filter but Remove; apply others first with arfftools filter"
        raise UsageError(f"{_name(model)} with its filters cannot be written as code", hint=hint)
    where = "" if model.engine == "native" else f" from the {model.engine} engine"
    raise UsageError(f"{_name(model)}{where} cannot be written as code", hint=can)


def _name(model: Model) -> str:
    return Scheme.parse(model.scheme).short_name
