"""Find a table in a CSV or xlsx file, below whatever titles and empty rows come first."""

import csv
import datetime
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from stresslab.batch.files import read_bytes
from stresslab.batch.keys import RosterKeys
from stresslab.errors import StresslabError, TooLargeError, suggestion

MAX_SHEET_BYTES = 50_000_000
MAX_ROWS = 10_000
MAX_COLUMNS = 1_000
HEADER_ROWS = 50  # the header is looked for this far down
EXCEL_ROWS = 1 << 20
_AS_TYPED = str.maketrans("_‘’“”–—−", " ''\"\"---")


class Date(str):
    """A cell that a spreadsheet holds as a date, as it does when 8/15 is typed."""


@dataclass(frozen=True)
class Sheet:
    header: list[str]
    rows: dict[int, list[str]]  # by row number, as a spreadsheet shows it

    def column(self, name: str) -> int:
        found = [at for at, heading in enumerate(self.header) if folded(heading) == folded(name)]
        if not found:
            hint = suggestion(name, filter(None, self.header))
            raise StresslabError(f"there is no column {name!r}. {hint}")
        if found[1:]:
            raise StresslabError(f"two columns are headed {name!r}. Rename one.")
        return found[0]


def folded(value: object) -> str:
    """Cells match whatever their case, spacing and typography, and 1.0 is 1."""
    plain = unicodedata.normalize("NFKC", str(value)).translate(_AS_TYPED).casefold()
    text = " ".join(plain.split()).removesuffix(".")
    return re.sub(r"^(-?\d+)[.,]0\d?$", r"\1", text)


def read_sheet(keys: RosterKeys) -> Sheet:
    """The header is the row with most of the columns that the roster names."""
    wanted = {folded(name) for name in (keys.name, *keys.columns, *keys.where, *keys.by)}

    def likeness(row: list[str]) -> tuple[int, int]:
        return len(wanted & set(map(folded, row))), sum(map(bool, row))

    def best(rows: Iterable[list[str]]) -> tuple[int, int]:
        return max(map(likeness, islice(rows, HEADER_ROWS)), default=(0, 0))

    path = Path(keys.file)
    content = read_bytes(path, MAX_SHEET_BYTES)
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise StresslabError(f"{path.suffix} files are not read. Save it as xlsx or CSV UTF-8.")
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        sheets = _worksheets(content, keys.sheet)
        scores = {name: best(rows.values()) for name, rows in sheets.items()}
        if len(fitting := [name for name in sheets if scores[name][0] == len(wanted)]) > 1:
            raise StresslabError(f"{' and '.join(fitting)} all fit. Choose one with sheet = ...")
        rows = sheets[max(sheets, key=scores.__getitem__)]
        width = max(map(len, rows.values()), default=0)  # so that a note in the margin is no fault
        rows = {number: row + [""] * (width - len(row)) for number, row in rows.items()}
    else:
        text = _decoded(content, keys.encoding)
        separator = max(",;\t|", key=lambda mark: best(_csv_rows(text, mark, strict=False)))
        rows = _filled(_csv_rows(text, separator, strict=True))
    if not rows:
        raise StresslabError("is empty.")
    top = max(islice(rows, HEADER_ROWS), key=lambda number: likeness(rows[number]))
    if top == max(rows):
        raise StresslabError("has no rows below its header.")
    return Sheet(rows[top], {number: row for number, row in rows.items() if number > top})


def _filled(rows: Iterable[list[str]]) -> dict[int, list[str]]:
    filled = dict(islice(((n, row) for n, row in enumerate(rows, 1) if any(row)), MAX_ROWS + 1))
    if len(filled) > MAX_ROWS:
        raise TooLargeError(f"is past the limit of {MAX_ROWS:,} rows.")
    return filled


def _decoded(content: bytes, encoding: str) -> str:
    try:
        return content.decode(encoding)
    except (UnicodeError, LookupError):
        raise StresslabError(
            f"is not {encoding.removesuffix('-sig').upper()} text. Save it as CSV UTF-8, or "
            'give its encoding under [roster], such as encoding = "cp1252" or "utf-16".'
        ) from None


def _csv_rows(text: str, separator: str, strict: bool) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=separator, strict=strict, skipinitialspace=True)
    try:
        for row in reader:
            yield [cell.strip() for cell in row[:MAX_COLUMNS]]
    except csv.Error as error:
        if strict:
            raise StresslabError(
                f"line {reader.line_num}: {error}. Look there and above for a stray quotation mark."
            ) from None


def _worksheets(content: bytes, name: str | None) -> dict[str, dict[int, list[str]]]:
    import openpyxl

    try:
        entries = zipfile.ZipFile(io.BytesIO(content)).infolist()
        if sum(entry.file_size for entry in entries) > MAX_SHEET_BYTES:
            raise TooLargeError(f"unpacks past the limit of {MAX_SHEET_BYTES // 1_000_000} MB.")
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheets = [
                one for one in book.worksheets if not name or folded(one.title) == folded(name)
            ]
            if not sheets:
                raise StresslabError(f"has no sheet {name!r}. {suggestion(name, book.sheetnames)}")
            for sheet in sheets:
                sheet.reset_dimensions()  # some programs record the size wrongly
            return {sheet.title: _filled(_texts(sheet.values)) for sheet in sheets}
    except StresslabError:
        raise
    except Exception as error:  # a damaged workbook can fail in any layer of the library
        raise StresslabError(f"is not a readable xlsx file ({error}). Save it again.") from None


def _texts(rows: Iterable[tuple[object, ...]]) -> Iterator[list[str]]:
    return ([_text(cell) for cell in row[:MAX_COLUMNS]] for row in islice(rows, EXCEL_ROWS))


def _text(cell: object) -> str:
    if isinstance(cell, datetime.date | datetime.time | datetime.timedelta):
        return Date(cell)
    if isinstance(cell, float):
        return f"{cell:.15g}"
    return "" if cell is None else str(cell).strip()
