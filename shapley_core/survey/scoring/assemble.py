"""Raw columns become a Survey, in which each is scored when first asked for."""

from collections.abc import Mapping

from shapley_core.survey.batteries import headings_of
from shapley_core.survey.column import Column
from shapley_core.survey.language.glossary import Glossary
from shapley_core.survey.read.options import ReadOptions
from shapley_core.survey.read.raw_table import RawColumn, RawTable
from shapley_core.survey.scoring.choose import scored
from shapley_core.survey.scoring.parsed_answers import Evidence
from shapley_core.survey.survey import Survey

_BATTERY_REACH = 20
_NEIGHBOUR_REACH = 6
"""How many columns to each side lend their answers as evidence, in a battery and outside one."""


def assembled(
    columns: Mapping[str, RawColumn],
    table: RawTable,
    name: str,
    options: ReadOptions,
    rows_in_file: int,
) -> Survey:
    headings = headings_of({key: column.label for key, column in columns.items()})
    glossary = Glossary()
    evidence = [Evidence(headings[key], column.load, glossary) for key, column in columns.items()]
    position = {key: i for i, key in enumerate(columns)}

    def build(key: str) -> Column:
        i, battery = position[key], headings[key].battery
        reach = _NEIGHBOUR_REACH if battery is None else _BATTERY_REACH
        around = evidence[max(i - reach, 0) : i] + evidence[i + 1 : i + 1 + reach]
        return scored(evidence[i], [other for other in around if other.heading.battery == battery])

    return Survey(
        name, table.n_rows, headings, build, rows_in_file, table.log, table.sheets, options
    )
