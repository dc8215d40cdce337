"""Small .ods and .xlsb files, put together from the records of their formats."""

import struct
import zipfile

_ODS = "urn:oasis:names:tc:opendocument:xmlns"
_LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def zipped(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def ods(path, rows):
    """A cell is text, a number, None under a merged cell, or a pair of its attributes and its text."""

    def cell(value):
        if value is None:
            return "<table:covered-table-cell/>"
        if isinstance(value, str):
            value = ('office:value-type="string"', value)
        elif not isinstance(value, tuple):
            value = (f'office:value-type="float" office:value="{value}"', value)
        return f"<table:table-cell {value[0]}><text:p>{value[1]}</text:p></table:table-cell>"

    spaces = " ".join(f'xmlns:{name}="{_ODS}:{name}:1.0"' for name in ("office", "table", "text"))
    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    content = (
        f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="data">'
        f"{body}</table:table></office:spreadsheet></office:body></office:document-content>"
    )
    members = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": f'<manifest:manifest xmlns:manifest="{_ODS}:manifest:1.0"/>',
    }
    return zipped(path, members | {"content.xml": content})


def xlsb(path, rows):
    def record(kind, data=b""):
        return (
            (bytes([kind]) if kind < 128 else bytes([kind & 127 | 128, kind >> 7]))
            + bytes([len(data)])
            + data
        )

    def wide(text):
        return struct.pack("<I", len(text)) + text.encode("utf-16-le")

    sheet = record(129) + record(148, struct.pack("<4I", 0, len(rows) - 1, 0, len(rows[0]) - 1)) + record(145)
    for number, row in enumerate(rows):
        sheet += record(0, struct.pack("<I", number) + bytes(13))
        for column, value in enumerate(row):
            kind, data = (6, wide(value)) if isinstance(value, str) else (5, struct.pack("<d", value))
            sheet += record(kind, struct.pack("<2I", column, 0) + data)
    book = record(131) + record(143) + record(156, struct.pack("<2I", 0, 1) + wide("rId1") + wide("data"))
    links = '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{}</Relationships>'
    link = f'<Relationship Id="rId1" Type="{_LINKS}/{{}}" Target="{{}}"/>'
    members = {
        "_rels/.rels": links.format(link.format("officeDocument", "xl/workbook.bin")),
        "xl/workbook.bin": book + record(144) + record(157, bytes(26)) + record(132),
        "xl/_rels/workbook.bin.rels": links.format(link.format("worksheet", "worksheets/sheet1.bin")),
        "xl/worksheets/sheet1.bin": sheet + record(146) + record(130),
    }
    return zipped(path, members)
