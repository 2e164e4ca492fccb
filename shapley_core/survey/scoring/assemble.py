"""Raw columns become a Survey, in which each is scored when first asked for."""

from collections.abc import Mapping

from shapley_core.survey.batteries import headings_of, with_like_items
from shapley_core.survey.column import Column
from shapley_core.survey.language.glossary import Glossary
from shapley_core.survey.read.options import ReadOptions
from shapley_core.survey.read.raw_table import RawColumn, RawTable
from shapley_core.survey.scoring import thresholds as t
from shapley_core.survey.scoring.choose import scored
from shapley_core.survey.scoring.parsed_answers import ParsedAnswers
from shapley_core.survey.survey import Survey


def assembled(
    columns: Mapping[str, RawColumn],
    table: RawTable,
    name: str,
    options: ReadOptions,
    rows_in_file: int,
) -> Survey:
    headings = headings_of({key: column.label for key, column in columns.items()})
    glossary = Glossary()
    items = {key: ParsedAnswers(headings[key], raw.load, glossary) for key, raw in columns.items()}

    def same_answers(first: str, second: str, like_worded: bool) -> bool:
        """The same three or more words; or for questions worded alike, the same kind of numbers."""
        pair = one, other = items[first], items[second]
        if not (like_worded or (columns[first].may_be_text and columns[second].may_be_text)):
            return False
        if any(len(item.cells.values) > t.MOST_NUMBERS for item in pair):
            return False
        if one.shares or other.shares:
            return min(len(one.shares), len(other.shares)) > 2 - like_worded and one.answered_like(
                other
            )
        return (
            like_worded
            and len(one.tally.keys() & other.tally) > max(len(one.tally), len(other.tally)) / 2
        )

    headings = with_like_items(headings, same_answers)
    for key, item in items.items():
        item.heading = headings[key]
    listed, position = list(items.values()), {key: i for i, key in enumerate(columns)}

    def build(key: str) -> Column:
        i, battery = position[key], headings[key].battery
        reach = t.NEIGHBOUR_REACH if battery is None else t.BATTERY_REACH
        around = listed[max(i - reach, 0) : i] + listed[i + 1 : i + 1 + reach]
        return scored(listed[i], [other for other in around if other.heading.battery == battery])

    return Survey(
        name, table.n_rows, headings, build, rows_in_file, table.log, table.sheets, options
    )
