"""The table of formats, and which of them a file has. A format's module loads only when it is needed."""

import importlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from arfftools.core.atomic import PathLike
from arfftools.core.errors import UsageError
from arfftools.formats import text
from arfftools.formats.endings import ending

_OPENING_BYTES = 1 << 16


@dataclass(frozen=True, eq=False)
class Format:
    """One line of the table. Functions are named `module:function`, from this package.

    `reader(path, ...)` gives a table or batches, and `writer(batches, path, ...)` takes batches. Each is
    passed the options that it has keywords for. A reader may also ask for `streaming` or all `options`.
    """

    title: str
    endings: str  # These are also the names for --from and --to.
    # A sheet's reader gives cells to be typed. A typed format has types, and a declared one label lists too.
    family: Literal["sheet", "typed", "declared"]
    reader: str
    writer: str = ""
    sign: bytes = b""  # A pattern for its first bytes.
    claims: str = ""  # `claims(path)` picks out its files, whatever their endings say.
    lost: str = ""  # `lost(path, options)` names what reading and writing a file would lose, if anything.
    only_read: str = ""  # More endings.
    records_class: bool = False
    defaults: Mapping[str, str] = field(default_factory=dict)

    @property
    def is_sheet(self) -> bool:
        return self.family == "sheet"

    @property
    def declares_labels(self) -> bool:
        return self.family == "declared"

    def call(self, function: str, *arguments: object, **offered: object) -> Any:
        """Call one of its functions with those `offered` keywords that it takes and that have a value."""
        given = {name: value for name, value in offered.items() if value is not None}
        keywords = {
            name: value for name, value in {**self.defaults, **given}.items() if _takes(function, name)
        }
        return _loaded(function)(*arguments, **keywords)


# fmt: off
ARFF = Format("ARFF", "arff", "declared", "arff.read:open_arff", "arff.write:write_arff_batches",
              sign=rb"(?im)(^|\xbf)\s*@(relation|attribute)\s|\A\s*%.*\n\s*%",
              lost="rewriting:lost_from_arff")
XRFF = Format("XRFF", "xrff", "declared", "xrff:read_xrff", "xrff.write:write_xrff_batches",
              sign=rb"<dataset\b", lost="rewriting:lost_from_xrff", records_class=True)
CSV = Format("CSV", "csv", "sheet", "csv.read:open_csv", "csv.write:write_csv",
             lost="rewriting:lost_from_csv")
TSV = Format("TSV", "tsv tab", "sheet", CSV.reader, CSV.writer, lost=CSV.lost,
             defaults={"default_separator": "\t", "separator": "\t"})
EXCEL = Format("Excel", "xlsx excel", "sheet", "excel.read:open_excel", "excel.write:write_excel",
               sign=rb"\A(PK\x03\x04|\xd0\xcf\x11\xe0)", only_read="xls xlsm xlsb ods")
PARQUET = Format("Parquet", "parquet pq", "typed", "parquet.read:read_parquet", "parquet.write:write_parquet",
                 sign=rb"\APAR1", lost="parquet.read:lost_on_rewriting", records_class=True)
LIBSVM = Format("LIBSVM", "libsvm svm svmlight", "typed", "libsvm.read:read_libsvm",
                "libsvm.write:write_libsvm", lost="rewriting:lost_from_libsvm",
                sign=rb"\A(#.*\n)*[-+.0-9eE]+( qid:\d+)?( +\d+:[-+.0-9eE]+)+ *(#.*)?(\r?\n|\Z)")
JSON = Format("Weka's JSON", "json", "declared", "weka_json:read_json", sign=rb'\A\W*\{\s*"header"\s*:\s*\{')
C45 = Format("C4.5", "names c45", "declared", "c45:read_c45", claims="c45:has_names")
TEXTS = Format("a folder of texts", "", "declared", "text_folder:read_texts")
SERIALIZED = Format("Weka's binary data", "bsi", "declared", "serialized:refuse", sign=rb"\A\xac\xed")
# fmt: on

# The first whose sign fits a file with an unknown ending is its format.
FORMATS = (PARQUET, EXCEL, SERIALIZED, JSON, XRFF, ARFF, LIBSVM, CSV, TSV, C45, TEXTS)

_READ = {name: each for each in FORMATS for name in f"{each.endings} {each.only_read}".split()}
_WRITTEN = {name: each for each in FORMATS if each.writer for name in each.endings.split()}


def is_data_file(path: PathLike) -> bool:
    """Whether a file among others in a folder is data. Hidden files and Excel's lock files are not."""
    if Path(path).name.startswith((".", "~$")) or not Path(path).is_file():
        return False
    if ending(path) == "json":  # Run files end so too.
        return _by_content(path) is JSON
    return ending(path) in _READ.keys() - {"names"} | {"dat", "data"}


def input_format(path: PathLike, named: str | None = None) -> Format:
    """The format named, or that of the ending, or else what the first bytes show."""
    if not text.is_standard_stream(path) and Path(path).is_dir():
        return TEXTS
    if named is not None:
        return _named(named, _READ)
    if known := _READ.get(ending(path)):
        return known
    claiming = (each for each in FORMATS if each.claims and _loaded(each.claims)(path))
    return next(claiming, None) or _by_content(path)


def output_format(path: PathLike, named: str | None = None) -> Format:
    """The format named, or that of the ending. Standard output and devices get ARFF."""
    if named is not None:
        return _named(named, _WRITTEN)
    if text.is_standard_stream(path) or (
        Path(path).exists() and not Path(path).is_file() and not ending(path)
    ):
        return ARFF
    if ending(path) not in _WRITTEN:
        raise UsageError(
            "the name does not say which format to write", where=path, hint=f"end it in {_choices(_WRITTEN)}"
        )
    return _WRITTEN[ending(path)]


def _takes(function: str, keyword: str) -> bool:
    """Whether a function of the table has a parameter of this name."""
    import inspect

    return keyword in inspect.signature(_loaded(function)).parameters


def _by_content(path: PathLike) -> Format:
    opening = text.opening(path, _OPENING_BYTES)
    if not opening or opening.startswith(b"\x1f\x8b"):
        return ARFF
    forms = (opening, opening.replace(b"\0", b""))  # The second is for UTF-16.
    return next((each for each in FORMATS if each.sign and any(re.search(each.sign, f) for f in forms)), CSV)


def _named(name: str, known: dict[str, Format]) -> Format:
    if (found := known.get(name.lower().replace(".", ""))) is None:
        verb = "read" if known is _READ else "written"
        raise UsageError(f"{name!r} is not a known format that can be {verb}", hint=f"use {_choices(known)}")
    return found


def _choices(known: dict[str, Format]) -> str:
    *names, last = sorted({each.endings.split()[0] for each in known.values()} - {"bsi"})
    return f"{', '.join(names)} or {last}"


def _loaded(function: str) -> Any:
    module, _, name = function.partition(":")
    return getattr(importlib.import_module(f"arfftools.formats.{module}"), name)
