"""Finds the header among the first rows of a sheet or text file, and reads its names."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, repeat

from shapley_core.common.notes import Note, NoteKind
from shapley_core.common.words import tidy
from shapley_core.errors import FileError
from shapley_core.survey import language
from shapley_core.survey.cells import Cells
from shapley_core.survey.language.lexicon import means_missing
from shapley_core.survey.language.scales import leaning
from shapley_core.survey.read.raw_table import RawColumn

NO_HEADER = NoteKind("no header", "No header row was found: columns are numbered.")
ROWS_ABOVE = NoteKind("rows above", "The header is row {row}; {count} above left out.", "row")
TWO_ROWS = NoteKind("two header rows", "Two header rows were read: {holding}.")

HEAD_ROWS = 200
"""How many rows are looked at to find the header."""
_LOOKED_AT = 300
"""How many columns are."""
_FIGURE = re.compile(r"[-+−$€£ ]*\d[\d.,:/ %€eE+-]*(?:[AP]M.*|T\d.*)?")
_IMPORT_ID = re.compile(r"""\{\s*["']ImportId["']""", re.IGNORECASE)
_CODE_AND_WORDING = re.compile(r"([A-Za-z]\w*(?:\[\w+\])*)\. (.+)")

Row = Sequence[str]


@dataclass(frozen=True)
class Header:
    """Where the responses start, and what the columns are called."""

    first_row: int
    names: list[str]
    labels: list[str]
    log: tuple[Note, ...] = ()
    questions: Sequence[str] = ()
    """For questions over items, the question that each column is under."""

    def over(self, answers: Iterable[Cells]) -> list[RawColumn]:
        """The columns that these are the answers of."""
        questions = self.questions or repeat("")
        return list(map(RawColumn.of, self.names, self.labels, answers, questions))


class FirstRows:
    """The first rows as text, with what their columns usually hold."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = rows
        self._cells = [[cell.strip() for cell in row[:_LOOKED_AT]] for row in rows]
        self._filled = [{i for i, cell in enumerate(row) if cell} for row in self._cells]
        self.used = [number for number, row in enumerate(rows) if any(map(str.strip, row))]
        self._seen = Counter(
            (i, self._cells[number][i]) for number in self.used for i in self._filled[number]
        )

    def answer_share(self) -> float:
        """How much of these rows looks like answers: high for data, low for a codebook."""
        answers = sum(n for (i, cell), n in self._seen.items() if self._is_answer(i, cell))
        return answers / max(1, len(self.used) * max(map(len, self._cells), default=0))

    def is_prose(self) -> bool:
        """Whether these are lines of sentences, which commas cut into uneven pieces if at all."""
        rows = [self._cells[number] for number in self.used]
        widths = Counter(map(len, rows) if len(set().union(*self._filled)) > 1 else ())
        if not rows or any(width > 1 and n >= 0.7 * len(rows) for width, n in widths.items()):
            return False
        cells = [cell for row in rows for cell in row if cell]
        words = sum(len(cell.split()) for cell in cells)
        return words >= max(20, 3 * len(cells)) and self.answer_share() < 0.05

    def header(self, header_row: int | None, what: str) -> Header:
        """The header, at this row number if the user chose one."""
        if not self.used:
            raise FileError(f"{what} is empty.")
        top = self._top_row() if header_row is None else header_row - 1
        if top not in self.used:
            raise FileError(f"Row {header_row} of {what} is empty. Choose another header row.")
        if header_row is None and self._is_response(top):
            blanks = [""] * len(self.rows[top])
            return Header(top, blanks, blanks, (NO_HEADER(),))
        rows = [top]
        if header_row is None and top - 1 in self.used and self._has_groups(top - 1, top):
            rows.insert(0, top - 1)
        elif self._continues_header(self._after(top)) or self._lists_answers(top):
            rows.append(self._after(top))
        width = max(len(self.rows[number]) for number in rows)
        texts = [[*map(tidy, self.rows[n]), *[""] * (width - len(self.rows[n]))] for n in rows]
        first_row = rows[-1] + 1
        if self._is_import_row(self._after(rows[-1])):
            first_row = self._after(rows[-1]) + 1
        header = (_two_rows if len(texts) == 2 else _one_row)(first_row, *texts)
        if above := self.used.index(rows[0]):
            return replace(header, log=(*header.log, ROWS_ABOVE(count=above, row=rows[0] + 1)))
        return header

    def _after(self, number: int) -> int:
        """The next row that is not empty."""
        return next((later for later in self.used if later > number), len(self.rows))

    def _is_answer(self, column: int, cell: str) -> bool:
        return self._seen[column, cell] > 1 or bool(_FIGURE.fullmatch(cell))

    def _top_row(self) -> int:
        """The first row that fills most of the columns below it, unless a fuller header follows."""
        for position, number in enumerate(self.used):
            below = self.used[position + 1 : position + 40]
            filled = self._filled[number]
            spans = Counter(i for later in below for i in self._filled[later])
            columns = {i for i, n in spans.items() if n > len(below) / 4}
            if len(filled & columns) <= len(columns) / 2 and columns:
                continue
            # A fuller row wins, unless it is this header's own second row or Qualtrics' third.
            rivals = (
                n
                for n in below[:10]
                if len(self._filled[n]) > len(filled)
                and (n > number + 1 or len(filled) <= 2)
                and not self._is_import_row(n)
            )
            if not any(map(self._is_wording, rivals)):
                return number
        return self.used[0]

    def _is_wording(self, number: int) -> bool:
        """Whether a row holds wording in the columns that otherwise hold numbers or set answers."""
        below = [later for later in self.used if later > number][1:40]
        closed = []
        for i in sorted(self._filled[number]):
            cells = [self._cells[later][i] for later in below if i in self._filled[later]]
            if cells and sum(self._is_answer(i, cell) for cell in cells) >= 0.8 * len(cells):
                closed.append(self._cells[number][i])
                if self._is_answer(i, closed[-1]) and closed[-1] != self._above(number, i):
                    closed[-1] = ""
        worded = [cell for cell in closed if cell]
        if len(worded) < max(2, 0.8 * len(closed)):
            return False
        return sum(bool(means_missing(c) or leaning(c)) for c in worded) < len(worded) / 2

    def _above(self, number: int, column: int) -> str:
        return self._cells[number - 1][column] if column in self._filled[number - 1] else ""

    def _is_response(self, number: int) -> bool:
        cells = [cell for cell in self._cells[number] if cell]
        figures = [cell for cell in cells if _FIGURE.fullmatch(cell)]
        repeats = sum(self._seen[pair] > 1 for pair in enumerate(self._cells[number]))
        counting = figures in ([str(n + start) for n in range(len(figures))] for start in (0, 1))
        return len(figures) > 0.4 * len(cells) and repeats > len(cells) / 2 and not counting

    def _is_import_row(self, number: int) -> bool:
        return number in self.used and any(map(_IMPORT_ID.match, self._cells[number]))

    def _continues_header(self, number: int) -> bool:
        if number not in self.used or self._is_import_row(number):
            return False
        cells = self._cells[number]
        # "Response" could be someone's answer, but not twice over or beside a blank ID.
        marked = sum(map(_is_no_item, cells)) >= (2 if cells[0] else 1)
        return marked or self._is_import_row(self._after(number)) or self._is_wording(number)

    def _lists_answers(self, top: int) -> bool:
        """Whether the next row names an answer for each column that the top row leaves blank.

        Such a column holds that one answer, or its code, and is blank for everyone else.
        """
        lower = self._after(top)
        gaps = self._filled[lower] - self._filled[top] if lower in self.used else set()
        below = [self._cells[number] for number in self.used if number > lower]
        columns = [[row[i] if i < len(row) else "" for row in below] for i in gaps]
        one_answer = sum("" in column and len(set(column)) <= 2 for column in columns)
        return one_answer >= max(2, 0.6 * len(gaps))

    def _has_groups(self, upper: int, lower: int) -> bool:
        """Whether the row above is needed to tell the columns apart, as questions over items."""
        items = [cell for cell in self._cells[lower] if cell]
        gaps = self._filled[upper] - self._filled[lower]
        needed = gaps or len(set(items)) < len(items) or self._lists_answers(upper)
        return len(self._filled[upper]) > 1 and bool(needed)


def _is_no_item(text: str) -> bool:
    """SurveyMonkey writes "Response" under a question that has no items."""
    return language.is_only("no_item", text)


def _one_row(first_row: int, header: list[str]) -> Header:
    """LimeSurvey can head every column "code. Wording"; its own `id` column gives that away."""
    split = [_CODE_AND_WORDING.fullmatch(text) for text in header]
    if split[0] and split[0][1] == "id":
        pairs = [m.groups() if m else (text, text) for m, text in zip(split, header, strict=True)]
        return Header(first_row, [name for name, _ in pairs], [label for _, label in pairs])
    return Header(first_row, header, header)


def _carried_on(before: str, heading: str) -> str:
    return heading or before


def _two_rows(first_row: int, upper: list[str], lower: list[str]) -> Header:
    """Names over wordings, as Qualtrics writes; or questions over items, as SurveyMonkey does."""
    has_gaps = any(
        item and not question for question, item in zip(upper[1:], lower[1:], strict=True)
    )
    if not has_gaps and not any(map(_is_no_item, lower)):
        spaced = [sum(" " in text for text in row) for row in (upper, lower)]
        if spaced[0] > len(upper) / 2 and not spaced[1] and all(lower):
            upper, lower = lower, upper
        return Header(first_row, upper, lower, (TWO_ROWS(holding="names and question wording"),))
    items = ["" if _is_no_item(item) else item for item in lower]
    questions = list(accumulate(upper, _carried_on))
    repeats, names, labels = Counter(items), [], []
    for heading, question, item in zip(upper, questions, items, strict=True):
        labels.append(f"{question} - {item}" if question and item else item or heading)
        names.append(item if item and repeats[item] == 1 else labels[-1])
    note = TWO_ROWS(holding="questions and their items")
    return Header(first_row, names, labels, (note,), questions)
