"""What the command takes."""

from argparse import ArgumentParser, BooleanOptionalAction
from importlib.metadata import version
from typing import Any


def parser() -> ArgumentParser:
    main = ArgumentParser(
        prog="shapley-drivers",
        description="Key driver analysis by Shapley regression. On its own, opens the app.",
    )
    main.add_argument("--version", action="version", version=version("shapley-drivers"))
    main.add_argument("--port", type=int, help="the app's port (default: the first free from 8501)")
    main.add_argument("--no-browser", action="store_true", help="do not open the browser")
    analyze = main.add_subparsers(dest="command").add_parser(
        "analyze", help="analyse a survey file", allow_abbrev=False
    )
    analyze.add_argument("file", metavar="FILE", help="a CSV, Excel, SPSS or Stata file")
    columns: dict[str, Any] = {"nargs": "+", "metavar": "COL", "action": "extend"}

    def each(first: str, rest: str) -> dict[str, Any]:
        return {"nargs": "+", "action": "append", "default": [], "metavar": (first, rest)}

    def pair(second: str) -> dict[str, Any]:
        return {"nargs": 2, "action": "append", "default": [], "metavar": ("COL", second)}

    add = analyze.add_argument_group("roles").add_argument
    add("--outcome", metavar="COL", help="what to explain")
    add("--drivers", **columns, help="what might explain it")
    add("--weight", metavar="COL")
    add("--controls", **columns, help="held constant, with no share")
    add("--categorical", **columns, help="treat these as categories")
    add("--theme", **each("NAME", "COL"), help="a theme and its drivers; repeat for each")
    add("--respondent", metavar="COL", help="rows that share this column are one person")
    add("--by", metavar="COL", help="compare segments, waves or periods")
    add("--as-waves", action=BooleanOptionalAction, help="test each against the one before")
    add("--period", choices=["quarter", "month"], help="how to cut dates")

    add = analyze.add_argument_group("method").add_argument
    add("--model", choices=["auto", "linear", "logistic", "ordinal"])
    add("--missing", choices=["auto", "listwise", "em", "pairwise"])
    add("--resamples", type=int, metavar="N", help="default 1000; 0 for no intervals")
    add("--seed", type=int, metavar="N")
    add("--lower-is-better", action=BooleanOptionalAction, help="for priorities, as with churn")

    add = analyze.add_argument_group("reading and scoring").add_argument
    add("--sheet")
    add("--header-row", type=int, metavar="N")
    add("--encoding")
    add("--wave", action="append", default=[], metavar="FILE", help="add a later wave")
    add("--stack", action="store_true", help="find the brand grid and stack it")
    add("--filter", **each("COL", "ANSWER"), help="keep those who gave one of these answers")
    add("--average", **each("NAME", "COL"), help="a new column: the mean of these")
    add("--missing-codes", **each("COL", "ANSWER"), help="as well as the detected ones")
    add("--order", **each("COL", "ANSWER"), help="its answers from lowest to highest")
    add("--reverse", **columns, default=[], help="turn these scales round")
    add("--top-box", **pair("SCORE"), help="1 for this score or more, otherwise 0")
    add("--label", **pair("TEXT"), help="the wording to show")

    add = analyze.add_argument_group("files").add_argument
    add("--load", metavar="SAVED.json", help="a saved analysis; other options override it")
    add(
        "--match",
        action="append",
        default=[],
        metavar="OLD=NEW",
        help="with --load: a saved column's name in this file; nothing after = leaves it out",
    )
    add("--json", action="store_true", help="print JSON in place of the table")
    add("--pptx", metavar="OUT", help="write the deck")
    add("--xlsx", metavar="OUT", help="write the workbook")
    add("--decks", metavar="OUT.zip", help="write one deck per segment")
    add("--template", metavar="FILE", help="the client's .pptx or .potx")
    add("--save", metavar="OUT.json", help="save the analysis, to rerun it with --load")
    return main
