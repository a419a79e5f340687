"""Find the table in an export: its text, its separator, its header and its rows."""

import csv
import gzip
import io
import re
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

import numpy as np
import pandas as pd
import polars as pl
from charset_normalizer import from_bytes

from noisewise.exports.times import CLOCK, STAMP, TIME_NAME
from noisewise.tables import name_some

_POINT = r"^[-+−]? ?((\d+|[1-9]\d{0,2}([,'’\s]\d\d\d?)*[,'’\s]\d{3})(\.\d*)?|\.\d+)([eE][-+]?\d+)?$"
NUMBER = {".": _POINT, ",": _POINT.replace("[,", "[.").replace(r"\.", ",")}
_READING = re.compile(rf"{NUMBER['.']}|{NUMBER[',']}|^(?i:true|false|on|off)$")
_SUMMARY = r"(?i)^(grand )?(totals?|summ?e?|average|avg|mean|(min|max)(imum)?):?$"
_UNIT = r"(?i)([\[(°%].*|\w{1,4}/\w{1,3}|deg ?.|m?barg?|psi.?|.?pa|rpm|ppm|kg|m[³3av]|[km]w)$"
# Spaces part columns, except after a comment sign, or in a timestamp, "Date Time" or a quoted name.
_SPACES = r'(?i)(?<=[^\s#]) +(?=\S)(?!\d\d?:\d\d|[AP]M\b|(?<=date )time|[^"\s]+"\s)'
# Put after each line's last cell, to show its length. It is white space, so it reads as a blank.
_END = "\f"
_BLOCK = 2**21  # characters
_NO_ROWS = "Found no rows of numbers. If there are some, pass sep= or encoding=."


def open_text(path: Any, encoding: str | None, sheet: str | int | None, decimal: str) -> IO[str]:
    """Open the file as text. A workbook is known by its content, since text may be called .xls."""
    if path.suffix.lower() == ".zip":
        path, *others = zipfile.Path(path).iterdir()
        if others or path.is_dir():
            raise ValueError("The archive holds more than a file. Unpack it, and read one file.")
    raw = gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")  # noqa: SIM115
    if raw.peek(4).startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        with raw:
            wanted = None if sheet is None else [sheet]
            sheets = pd.read_excel(raw, wanted, header=None, dtype=object, na_filter=False)
        full = [name for name in sheets if {int, float} & set(map(type, sheets[name].values.flat))]
        if len(full) > 1:
            raise ValueError(f"Sheets {name_some(full)} hold numbers. Choose one with sheet=.")
        cells = sheets[(full or list(sheets))[0]]
        cells = cells.map(lambda x: str(x).replace(".", decimal) if isinstance(x, float) else x)
        return io.StringIO(cells.to_csv(header=False, index=False), newline=None)
    # ASCII says nothing about the encoding, and is nearly all of a large file.
    parts = iter(lambda: raw.read(2**16), b"")
    sample = next((part for part in parts if not part.isascii()), b"\r\n") + raw.readline()
    sample += b"\0" * (len(sample) % 2)  # In UTF-16 a line ends with two bytes.
    fits = from_bytes(sample, cp_isolation=["utf_8", "utf_16", "cp1252", "latin_1"], threshold=9)
    raw.seek(0)
    return io.TextIOWrapper(raw, encoding or max(fits, key=lambda f: f.multi_byte_usage).encoding)


class Layout:
    """What the first lines of a file say about the rest, and `blocks` then checks.

    Attributes
    ----------
    typical
        A typical row, as a line of text.
    key, pattern
        The column that shows a line to be a row: by a timestamp or, if there is none, a number.
    above
        The cells of each line above the first row.
    times, tags
        The positions, as text, of the columns of each kind. `tags` maps them to their names.
    least, end, width
        A row must reach beyond column `least`, and usually has `end` cells. No line in the sample
        has as many as `width`.
    notes
        The numbers of the lines that `blocks` has left out.
    """

    def __init__(self, file: IO[str], sep: str | None, header: int | None, time: object, pad: bool):
        lines = list(islice(file, 500 + (header or 0)))
        self.file, self.typical, self.notes = file, _typical_line(lines[header:][-20:]), set[int]()
        # Quoted text and prose may hold marks that would pass for the separator.
        bare = re.sub(r'".*?"|[a-z][;|] ?[a-z]', "", self.typical)
        sep = sep or next((mark for mark in "\t;|," if mark in bare), " ")
        self.sep, self.is_spaced = sep.replace(" ", "\t"), sep == " "
        self.width = 3 + max((line.count(sep) for line in lines), default=0)
        cells = next(self._split(self.typical))
        dates = [k for k, cell in enumerate(cells) if STAMP.match(cell)]
        if not (keys := dates or [k for k, cell in enumerate(cells) if _READING.match(cell)]):
            raise ValueError(_NO_ROWS)
        self.key, self.pattern = keys[0], STAMP if dates else _READING

        self.above: list[list[str]] = []
        for row in self._split("".join(lines)):
            # A title such as "Interval;5" has a number too, but is narrower than the table.
            key = row[self.key] if len(row) >= (len(cells) if self.key else 1) else ""
            is_row = self.pattern.match(key) and any(map(_READING.match, row))
            if is_row and len(self.above) >= (header or 0):
                break
            self.above.append(row + [""] * (self.width - len(row)))
        self.header = header = self._find_header(cells, row) if header is None else header
        names = self.above[header - 1] if header else [f"column {k + 1}" for k in range(len(cells))]
        if repeated := [name for name in names if name and names.count(name) > 1]:
            raise ValueError(f"Line {header} has two columns named {repeated[0]!r}. Rename one.")

        times = [k for k in dates if time in (None, names[k])][:1]
        clocks = [k for k, cell in enumerate(cells) if times and CLOCK.match(cell)]
        times += [k for k in clocks if abs(k - times[0]) == 1 or TIME_NAME.match(names[k])][:1]
        labels = times or [k for k, cell in enumerate(cells) if cell or names[k]][:1]
        used = {k: name for k, name in enumerate(names) if name or k in labels}
        self.names, self.time_name = names, names[labels[0]] or None
        self.least, self.end = 0 if pad else max(used), max(len(cells), max(used) + 1)
        self.unnamed = [k for k in range(self.key, self.width) if k not in used]
        self.times = [str(k) for k in times]
        self.tags = {str(k): name for k, name in used.items() if k not in times}
        if not self.tags:
            raise ValueError(_NO_ROWS)

    def _find_header(self, typical: list[str], first: list[str]) -> int:
        """The line above the readings that looks most like names, or 0 if there is none."""
        used = [k for k, cell in enumerate(typical) if k and cell] or [0]
        scores = {}
        for number, row in enumerate(self.above, 1):
            if 2 * sum(row[k] != "" for k in used) >= len(used) and not STAMP.match(row[self.key]):
                scores[number] = any(map(TIME_NAME.match, row)) + _like_tags([row[k] for k in used])
        best = [number for number in scores if scores[number] == max(0, *scores.values())]
        unlike_names = self.pattern is STAMP or re.match(r"[-\d].*[.,]\d", " ".join(first))
        if len(best) == 1 or (not scores and unlike_names):
            return max(best, default=0)
        choices = " or ".join(f"header_line={number}" for number in scores or [len(self.above) + 1])
        raise ValueError(f"Which line names the columns? Pass {choices}, or 0 if none does.")

    def blocks(self, mark: str, first_size: int = _BLOCK) -> Iterator[tuple[pl.DataFrame, Any]]:
        """The rows, a block at a time: as numbered cells, and as an array of the tags' numbers.

        The tags are read as text too, but only if the block holds more than plain numbers.
        """
        first, size = 1 + self.file.seek(0), first_size
        while text := self.file.read(size) + self.file.readline():
            for line in self.file:  # End on a whole row, since a quoted cell may hold line breaks.
                text += line
                if not line.count('"') % 2 and line.count(self.sep) >= self.typical.count(self.sep):
                    break
            lines = self._mend(text).encode().replace(b"\n", f"{self.sep}{_END}\n".encode())
            cells, skip = self._parse(lines, first, mark), max(self.header + 1 - first, 0)
            cells, following = cells[skip:], first + len(cells)
            values = cells[[*self.tags]].to_numpy(writable=True)
            if mark != "." or not np.isfinite(values).all() or self._is_odd(cells).any():
                cells = self._parse(lines, first, None)[skip:]
                odd = cells.filter(self._is_odd(cells)).rows()
                if notes := [number for number, *row in odd if self._is_note(number, row)]:
                    kept = ~cells["line"].is_in(notes)
                    cells, values = cells.filter(kept), values[kept]
            yield cells, values
            first, size = following, _BLOCK

    def _is_odd(self, cells: pl.DataFrame) -> pl.Series:
        """Which lines differ from the typical row in their key, their length or their blanks."""
        usual = cells[str(self.key)].cast(str).str.contains(self.pattern.pattern)
        usual = usual if self.times else usual & ~cells["0"].cast(str).str.contains(_SUMMARY)
        for k in (k for k in self.unnamed if k <= self.end):
            usual &= cells[str(k)] == _END if k == self.end else cells[str(k)].is_null()
        return ~usual.fill_null(False)

    def _is_note(self, number: int, cells: list[str | None]) -> bool:
        """Say whether to leave out an odd line. Refuse it if readings could then go astray."""
        row = [(cell or "").strip() for cell in cells]
        has_number, is_new = any(map(_READING.match, row)), any(row) and row not in self.above
        has_names, is_full = any({*row} & {*self.names}), all(row[: self.end])
        is_row = has_number or (is_full and is_new and not has_names)
        if self.times or TIME_NAME.match(self.names[self.key]):
            is_row = bool(self.pattern.match(row[self.key]))
        if is_row and (self.times or not re.match(_SUMMARY, row[0])):
            if _END in cells[self.least + 1 :] and not any(row[k] for k in self.unnamed):
                return False
            raise ValueError(
                f"Line {number} does not line up with the names. Look for a stray separator, "
                "such as a decimal comma, or pass pad=True if it only lacks its last cells."
            )
        if is_new and has_number and not re.search(r"[^\W\d]", "".join(row[: self.key + 1])):
            raise ValueError(f"Line {number} has {row[self.key]!r} where a date should be.")
        if is_new and (has_names or (is_full and not has_number)) and row[1:] != self.names[1:]:
            raise ValueError(f"Line {number} changes the columns. Export each part by itself.")
        self.notes |= {number} if any(row) else set()
        return True

    def _parse(self, lines: bytes, first: int, mark: str | None) -> pl.DataFrame:
        """Split the lines. Given a decimal mark, tags are floats, or null unless they are plain."""
        kinds: Any = dict.fromkeys(map(str, range(self.width)), pl.String)
        kinds |= dict.fromkeys(self.tags if mark else [], pl.Float64)
        data, sep = f"{self.sep.join(kinds)}\n".encode() + lines, self.sep
        if mark == ",":  # A point may group thousands, so it must not pass for a decimal point.
            data, sep = data.translate(bytes.maketrans(b".,", b"?.")), sep.replace(",", ".")
        return pl.read_csv(  # Ignoring errors would double the time that text takes.
            data, separator=sep, schema=kinds, ignore_errors=bool(mark), truncate_ragged_lines=True
        ).with_row_index("line", first)

    def _split(self, text: str) -> Iterator[list[str]]:
        rows = csv.reader(io.StringIO(self._mend(text)), delimiter=self.sep)
        return ([cell.strip() for cell in row] for row in rows)

    def _mend(self, text: str) -> str:
        """Make the text regular. A quote that never closes, or hides a whole row, is a slip."""
        sep, most = self.sep, max(self.typical.count(self.sep) - 1, 0)
        text = text.lstrip("\ufeff") + ("" if text.endswith("\n") else "\n")
        text = re.sub(_SPACES, sep, text) if self.is_spaced else text
        regular = f'^(?:(?:"(?:[^"\n]|"")*"|[^"{sep}\n]*)[{sep}\n])*$'
        if '"' not in text or pl.Series([text]).str.contains(regular).item():
            return text
        part = f'(?:[^"{sep}]|"")*+'
        quoted = f'"(?:(?:[^"\n]|"")*+|{part}(?:[{sep}]{part}){{0,{most}}})"'
        cell = f'(?<![^{sep}\n]) *(?:({quoted}) *(?=[{sep}\n])|(?=[^{sep}\n]*")"?([^{sep}\n]*))'
        text = re.sub(cell, lambda found: found[1] or '"' + found[2].replace('"', '""') + '"', text)
        return re.sub('"[^"]*"', lambda found: found[0].replace("\n", " "), text)


def _typical_line(lines: list[str]) -> str:
    """A line that has many numbers, and the same separators as many other lines."""
    shapes = [re.sub(r'"[^"]*"|[^\t;|,"]+', "", line) for line in lines]
    numbers = [len(re.findall(r'(?:^|[\t;|,])[ "+-]*\d', line)) for line in lines]
    weights = [shapes.count(shape) * count for shape, count in zip(shapes, numbers, strict=True)]
    return max(zip(weights, map(len, lines), lines, strict=True), default=[""])[-1]


def _like_tags(cells: list[str]) -> int:
    """Names may look like TI101. They are seldom units, numbers, blanks or repeats."""
    are_units = 2 * sum(bool(re.match(_UNIT, cell)) for cell in cells) >= len(cells)
    flaws = are_units + any(map(_READING.match, cells)) + (len({*cells} - {""}) < len(cells))
    return all(re.search(r"[A-Z][-_]?\d\d", cell) for cell in cells) - flaws
