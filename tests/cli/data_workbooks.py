"""Workbooks as Excel writes them, from the XML of their parts."""

import io
import zipfile
from xml.sax.saxutils import escape

RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
DATE, MOMENT, ELAPSED, MONEY = 1, 2, 3, 4
STYLES = """<styleSheet><numFmts>
<numFmt numFmtId="164" formatCode="[$-409]dd/mm/yyyy\\ hh:mm"/>
<numFmt numFmtId="165" formatCode="[Red]#,##0.00 &quot;days&quot;"/></numFmts>
<cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="46"/><xf numFmtId="165"/></cellXfs>
</styleSheet>"""


def cell_xml(place: str, value: object, strings: list[str]) -> str:
    """A tuple is a number and its style, and bytes are the cell's own XML after its place."""
    if isinstance(value, bytes):
        return f'<c r="{place}"{value.decode()}</c>'
    if isinstance(value, str):
        strings.append(f"<si><t>{escape(value)}</t></si>")
        return f'<c r="{place}" t="s"><v>{len(strings) - 1}</v></c>'
    if isinstance(value, bool):
        return f'<c r="{place}" t="b"><v>{int(value)}</v></c>'
    number, style = value if isinstance(value, tuple) else (value, 0)
    return f'<c r="{place}" s="{style}"><v>{number:.17g}</v></c>'


def sheet_xml(rows: list[list[object]], strings: list[str]) -> str:
    lines = []
    for number, row in enumerate(rows, 1):
        cells = (cell_xml(f"{chr(65 + k)}{number}", value, strings) for k, value in enumerate(row) if value is not None)
        lines.append(f'<row r="{number}">{"".join(cells)}</row>')
    return f"<worksheet><sheetData>{''.join(lines)}</sheetData></worksheet>"


def workbook(
    sheets: dict[str, list[list[object]]],
    hidden: str = "",
    from_1904: bool = False,
    parts: dict[str, str] | None = None,
) -> bytes:
    """`parts` replaces files of the zip."""
    strings: list[str] = []
    files = {f"xl/worksheets/sheet{n}.xml": sheet_xml(rows, strings) for n, rows in enumerate(sheets.values(), 1)}
    targets = [("worksheet", f"worksheets/sheet{n + 1}.xml") for n in range(len(sheets))]
    targets += [("styles", "/xl/styles.xml"), ("sharedStrings", "sharedStrings.xml")]
    relations = (
        f'<Relationship Id="r{n}" Type="{RELATION}/{to[0]}" Target="{to[1]}"/>' for n, to in enumerate(targets)
    )
    tabs = (
        f'<sheet name="{name}" state="{"hidden" if name == hidden else "visible"}" r:id="r{n}"/>'
        for n, name in enumerate(sheets)
    )
    files |= {
        "xl/_rels/workbook.xml.rels": f"<Relationships>{''.join(relations)}</Relationships>",
        "xl/workbook.xml": f'<workbook xmlns:r="{RELATION}"><workbookPr date1904="{int(from_1904)}"/>'
        f"<sheets>{''.join(tabs)}</sheets></workbook>",
        "xl/styles.xml": STYLES,
        "xl/sharedStrings.xml": f"<sst>{''.join(strings)}</sst>",
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in (files | (parts or {})).items():
            archive.writestr(name, text)
    return packed.getvalue()
