"""What openpyxl doesn't tell when it streams a sheet: merged cells, and formulas with no value."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import IO
from zipfile import ZipFile

from lxml import etree
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

_RECALCULATE = re.compile(rb"""fullCalcOnLoad=["'](?:1|true)""")


@dataclass
class SheetMarks:
    """By row number, with columns counted from 0."""

    uncomputed: defaultdict[int, list[int]] = field(default_factory=lambda: defaultdict(list))
    merges: defaultdict[int, dict[int, int]] = field(default_factory=lambda: defaultdict(dict))
    """For the merged ranges that start in a row, their first column and their last row."""


def asks_for_recalculation(archive: ZipFile) -> bool:
    """Programs that write formulas and can't compute them do. openpyxl assumes it of any file."""
    part = "xl/workbook.xml"
    return part in archive.namelist() and bool(_RECALCULATE.search(archive.read(part)))


def find_marks(sheet_xml: IO[bytes], zeros_are_placeholders: bool) -> SheetMarks:
    """A pass of its own, since merged ranges are listed after the last row."""
    marks, line = SheetMarks(), 0
    tags = ("{*}row", "{*}mergeCell")
    for _, element in etree.iterparse(sheet_xml, tag=tags, resolve_entities=False):
        if merged := element.get("ref"):
            left, top, _, bottom = range_boundaries(merged)
            if left and top and bottom:
                marks.merges[top][left - 1] = bottom
        else:
            line = int(float(element.get("r", line + 1)))
        for formula in element.iter("{*}f"):
            cell = formula.getparent()
            if not _has_value(cell, zeros_are_placeholders):
                place = cell.get("r")
                column = coordinate_to_tuple(place)[1] - 1 if place else element.index(cell)
                marks.uncomputed[line].append(column)
        element.clear()
        while element.getprevious() is not None:
            del element.getparent()[0]
    return marks


def _has_value(cell: etree._Element, zeros_are_placeholders: bool) -> bool:
    value, kind = cell.findtext("{*}v"), cell.get("t", "n")
    if kind == "n":
        return bool(value) and not (zeros_are_placeholders and value == "0")
    # A formula may come out as an empty string.
    return value is not None or kind == "inlineStr"
