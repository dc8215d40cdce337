"""What calamine does not tell about zipped workbooks: checksums, size, formulas without a result, merges."""

import io
import posixpath
import re
import zipfile
from xml.etree import ElementTree

from arfftools.core.errors import DataError

MAX_UNZIPPED_BYTES = 1 << 32
MAX_SHEET_CELLS = 100_000_000

_EMPTY_ZIP = b"PK\x05\x06" + bytes(18)
_DIMENSION = re.compile(rb'<dimension ref="[A-Z]+[0-9]+:([A-Z]{1,3})([0-9]{1,8})"')
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})([0-9]{1,8})"[^>]*(?<!/)>(?!</c>)')
_FORMULA = re.compile(rb'<c r="(\w+)"([^>]*)><f\b[^>]*(?:/>|(?<!/)>[^<]*</f>)(?:<v>([^<]*)</v>)?')


class Package:
    """The members of .xlsx, .xlsb or .ods, whose checksums are verified on opening. An .xls has none."""

    def __init__(self, content: bytes, where: str) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(content if content.startswith(b"PK") else _EMPTY_ZIP))
        self.members, self._where = self._archive.namelist(), where
        if sum(member.file_size for member in self._archive.infolist()) > MAX_UNZIPPED_BYTES:
            raise self._too_large(f"{MAX_UNZIPPED_BYTES >> 30} GB unzipped")
        if damaged := self._archive.testzip():
            message = f"the workbook is damaged: its part {damaged} fails its checksum"
            raise DataError(message, where=where, hint="fetch or save it again")
        self.is_open_document = "content.xml" in self.members

    def check_size(self, sheet: str) -> None:
        """calamine makes room for all between the first cell and the last. A declared range may be wider."""
        xml = self._worksheet(sheet)
        if (declared := _DIMENSION.search(xml, 0, 4096)) and _area([declared.groups()]) <= MAX_SHEET_CELLS:
            return
        if _area(_FILLED_CELL.findall(xml)) > MAX_SHEET_CELLS:
            raise self._too_large(f"{MAX_SHEET_CELLS:,} cells in a sheet")

    def check_formulas(self, sheet: str) -> None:
        """Programs that write formulas do not compute them. They leave no result, or 0 for every one."""
        xml = self._worksheet(sheet)
        formulas = _FORMULA.findall(xml) if b"<f>" in xml or b"<f " in xml else []
        unsaved = [cell for cell, kind, result in formulas if not result and b't="str"' not in kind]
        are_zeros = {result for *_, result in formulas} == {b"0"}
        if unsaved or (are_zeros and b'fullCalcOnLoad="1"' in self._read("xl/workbook.xml")):
            problem = f"the formula in cell {(unsaved or formulas[0])[0].decode()} has no saved result"
            hint = "open the workbook in a spreadsheet program and save it once"
            raise DataError(problem, where=self._where, hint=hint)

    def merged_ranges(self, sheet: str) -> list[tuple[tuple[int, int], tuple[int, int]]]:
        """Those of an OpenDocument sheet that span several rows."""
        if b"number-rows-spanned" not in (xml := self._read("content.xml")):
            return []
        tables = ElementTree.fromstring(xml).iterfind(".//{*}spreadsheet/{*}table")
        table, ranges, row = next(each for each in tables if _value(each, "name") == sheet), [], 0
        for line in table.iterfind(".//{*}table-row"):
            column = 0
            for cell in line:
                if (rows := int(_value(cell, "number-rows-spanned") or 1)) > 1:
                    ranges.append(((row, column), (row + rows - 1, column)))
                column += int(_value(cell, "number-columns-repeated") or 1)
            row += int(_value(line, "number-rows-repeated") or 1)
        return ranges

    def _worksheet(self, name: str) -> bytes:
        """A sheet's XML, or nothing unless this is .xlsx."""
        if not (workbook := self._read("xl/workbook.xml")):
            return b""
        sheets = ElementTree.fromstring(workbook).iterfind(".//{*}sheet")
        keys = {_value(sheet, "id") for sheet in sheets if sheet.get("name") == name}
        links = ElementTree.fromstring(self._read("xl/_rels/workbook.xml.rels"))
        target = next((link.get("Target", "") for link in links if link.get("Id") in keys), "")
        return self._read(posixpath.join("xl", target).lstrip("/"))

    def _read(self, name: str) -> bytes:
        return self._archive.read(name) if name in self.members else b""

    def _too_large(self, limit: str) -> DataError:
        hint = "delete stray cells far from the table, or save the sheet as CSV"
        return DataError(f"the workbook is past the limit of {limit}", where=self._where, hint=hint)


def _area(cells: list[tuple[bytes, ...]]) -> int:
    letters = max((column for column, _ in cells), key=lambda column: (len(column), column), default=b"")
    columns: int = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
    return columns * max((int(row) for _, row in cells), default=0)


def _value(element: ElementTree.Element, name: str) -> str | None:
    """An attribute in any namespace."""
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), None)
