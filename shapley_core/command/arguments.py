"""What the command takes."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path
from typing import Any

from shapley_core.errors import ChoiceError, FileError
from shapley_core.report.writing import checked

_LEAST_VALUES = {"merge": 3} | dict.fromkeys(
    (
        "theme",
        "average",
        "filter",
        "order",
        "missing_codes",
        "bands",
        "group_order",
        "hide",
        "grid_question",
    ),
    2,
)
_NEEDS = {"match": "load", "analysis": "load", "focus_column": "focus"}


def parser() -> ArgumentParser:
    main = ArgumentParser(
        prog="shapley-drivers",
        description="Key driver analysis by Shapley regression. On its own, opens the app.",
    )
    main.add_argument("--version", action="store_true", help="show the version")
    main.add_argument("--port", type=int, help="the app's port (default: the first free from 8501)")
    main.add_argument("--no-browser", action="store_true", help="do not open the browser")
    analyze = main.add_subparsers(dest="command").add_parser(
        "analyze", help="analyse a survey file", allow_abbrev=False
    )
    analyze.add_argument("file", metavar="FILE", help="a CSV, Excel, SPSS or Stata file")
    columns: dict[str, Any] = {"nargs": "+", "metavar": "COL", "action": "extend"}

    def each(first: str, rest: str) -> dict[str, Any]:
        return {"nargs": "+", "action": "append", "default": [], "metavar": (first, rest)}

    def fixed(*rest: str) -> dict[str, Any]:
        return {
            "nargs": 1 + len(rest),
            "action": "append",
            "default": [],
            "metavar": ("COL", *rest),
        }

    add = analyze.add_argument_group("roles").add_argument
    add("--outcome", metavar="COL", help="what to explain (default: the likeliest)")
    add("--drivers", **columns, help="what might explain it")
    add("--weight", metavar="COL")
    add("--controls", **columns, help="held constant, with no share")
    add("--categorical", **columns, help="treat these as categories")
    add("--theme", **each("NAME", "COL"), help="a theme and its drivers; repeat for each")
    add("--respondent", metavar="COL", help="rows that share this column are one person")
    add("--no-controls", action="store_true", help="hold nothing constant, not even the brand")
    add("--routed", **columns, default=[], help="only some people were asked these")
    add("--not-routed", **columns, default=[], help="their blanks are at random")
    add("--accept-proposals", action="store_true", help="answer each question with its proposal")

    add = analyze.add_argument_group("groups").add_argument
    add("--by", metavar="COL", help="compare segments, waves or periods")
    add("--as-waves", action=BooleanOptionalAction, help="test each against the one before")
    add(
        "--period",
        choices=["auto", "day", "week", "month", "quarter", "year"],
        help="how to cut dates",
    )
    add("--rolling", type=int, metavar="N", help="take N periods at a time")
    add(
        "--min-to-model", type=int, metavar="N", help="people that a group needs for its own shares"
    )
    add("--min-to-show", type=int, metavar="N", help="people that a group needs to be shown")
    add("--hold-mix", action=BooleanOptionalAction, help="over time, keep the mix of brands fixed")
    add("--pair", nargs=2, metavar=("FROM", "TO"), help="the two groups whose gap to explain")
    add("--other-outcomes", **columns, help="show the same drivers against these too")
    add("--split-outcome", action=BooleanOptionalAction, help="promoters beside detractors")
    add("--range", **fixed("NAME", "LOW", "HIGH"), help="a named range of numbers or dates")
    add(
        "--bands",
        **each("COL", "START"),
        help="band a number: where each band but the first starts",
    )
    add("--merge", **each("COL NAME", "ANSWER"), help="merge these answers, or rename one")
    add("--group-order", **each("COL", "GROUP"), help="these groups come first")
    add("--hide", **each("COL", "GROUP"), help="leave these groups out")

    add = analyze.add_argument_group("advice").add_argument
    add("--level", choices=["auto", "nps", "mean", "top_box"], help="how to give the outcome")
    add("--performance", choices=["mean", "top_box"], help="how to give the drivers' scores")
    add("--lower-is-better", action=BooleanOptionalAction, help="for the outcome, as with churn")
    add("--better", **fixed("higher|lower"), help="a driver's better end")
    add("--not-actionable", **columns, help="never advise on these")
    add("--real-drivers", **columns, help="these are not the outcome under another name")
    add("--focus", metavar="GROUP", help="our brand, or a group of --by or --focus-column")
    add("--focus-column", metavar="COL")
    add("--benchmark", metavar="best|rest|top|GROUP", help="what the focus is measured against")
    add("--what-if", **fixed("SCORE"), help="move this driver's mean score")
    add("--scenario", **fixed("SCORE", "NAME"), help="the same, in a named what-if")

    add = analyze.add_argument_group("method").add_argument
    add("--model", choices=["auto", "linear", "logistic", "ordinal"])
    add("--missing", choices=["auto", "listwise", "em", "pairwise"])
    add("--resamples", type=int, metavar="N", help="default 1000; 0 for no intervals")
    add("--seed", type=int, metavar="N")
    add("--weight-use", choices=["as_is", "fill_blanks"], help="for a weight that is questioned")
    add("--max-weight", type=float, metavar="TIMES", help="cap weights at this times their mean")
    add("--drop-straightliners", action=BooleanOptionalAction)

    add = analyze.add_argument_group("reading and scoring").add_argument
    add("--sheet")
    add("--header-row", type=int, metavar="N")
    add("--encoding")
    add("--wave", action="append", default=[], metavar="FILE", help="add a later wave")
    add("--filter", **each("COL", "ANSWER"), help="keep those who gave one of these answers")
    add("--between", **fixed("LOW", "HIGH"), help='keep this range of numbers or dates; "" is open')
    add("--average", **each("NAME", "COL"), help="a new column: the mean of these")
    add("--missing-codes", **each("COL", "ANSWER"), help="as well as the detected ones")
    add("--order", **each("COL", "ANSWER"), help="its answers from lowest to highest")
    add("--reverse", **columns, default=[], help="turn these scales round")
    add("--as-it-is", **columns, default=[], help="their scoring is right: ask nothing")
    add("--top-box", **fixed("SCORE"), help="1 for this score or more, otherwise 0")
    add("--bottom-box", **fixed("SCORE"), help="1 for this score or less, otherwise 0")
    add("--label", **fixed("TEXT"), help="the wording to show")

    add = analyze.add_argument_group("brand grids").add_argument
    names: dict[str, Any] = {"nargs": "+", "action": "extend", "default": [], "metavar": "BRAND"}
    old_new: dict[str, Any] = {
        "nargs": 2,
        "action": "append",
        "default": [],
        "metavar": ("OLD", "NEW"),
    }
    add("--stack", action="store_true", help="find the brand grid and stack it")
    add("--brands", **names, help="stack the grid of these brands")
    add("--swap-sides", action="store_true", help="the attributes were taken for the brands")
    add("--grid-question", **each("NAME", "COL"), help="stack these columns as one question")
    add("--rename-brand", **old_new)
    add("--rename-question", **old_new)
    add("--same-brand", **old_new, help="OLD is another name for the brand NEW")
    add("--keep-brand", **names, help="go on although these lack a question")

    add = analyze.add_argument_group("files").add_argument
    add("--load", metavar="SAVED.json", help="a saved analysis; other options override it")
    add(
        "--match",
        action="append",
        default=[],
        metavar="OLD=NEW",
        help="with --load: a saved column's name in this file; nothing after = leaves it out",
    )
    add("--analysis", metavar="NAME", help="with --load: run only this one of several")
    add("--json", action="store_true", help="print JSON in place of the table")
    add("--pptx", metavar="OUT", help="write the deck")
    add("--xlsx", metavar="OUT", help="write the workbook")
    add("--title", metavar="TEXT", help="the deck's title")
    add("--decks", metavar="OUT.zip", help="write one deck per segment")
    add("--template", metavar="FILE", help="the client's .pptx or .potx")
    add("--save", metavar="OUT.json", help="save the analysis, to rerun it with --load")
    return main


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def check(asked: Namespace) -> None:
    """Refuse what can be seen to be wrong before the slow libraries are loaded."""
    for option, least in _LEAST_VALUES.items():
        for values in getattr(asked, option):
            if len(values) < least:
                raise ChoiceError(f"{flag(option)} needs more after “{values[-1]}”.")
    for option, needed in _NEEDS.items():
        if getattr(asked, option) and not getattr(asked, needed):
            raise ChoiceError(f"{flag(option)} needs {flag(needed)}.")
    for name in filter(None, (asked.file, asked.load, asked.template, *asked.wave)):
        try:
            Path(name).stat()
        except OSError as error:
            raise FileError(f"{Path(name).name} cannot be opened: {error.strerror}.") from None
    inputs = [asked.file, asked.template, *asked.wave]
    checked(list(filter(None, (asked.pptx, asked.xlsx, asked.decks))), filter(None, [asked.load]))
    checked(list(outputs(asked).values()), filter(None, inputs))


def outputs(asked: Namespace) -> dict[str, str]:
    kinds = ("pptx", "xlsx", "save", "decks")
    return {kind: path for kind in kinds if (path := getattr(asked, kind))}
