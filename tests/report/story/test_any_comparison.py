"""Whatever the groups and the options, every exhibit of a comparison can be made and drawn."""

import re
from dataclasses import replace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.comparisons import DRIVERS, MOVED, Design
from shapley_core.report.exhibit import Table
from shapley_core.report.figures import figure
from shapley_core.report.layout.tables import as_table
from shapley_core.report.story import segments
from tests.analysis.segments.surveys import drawn

DESIGNS = st.builds(
    Design,
    sizes=st.lists(st.sampled_from([2, 6, 25, 70, 150]), max_size=4).map(
        lambda more: (120, 9, *more)
    ),
    brands=st.sampled_from([1, 3]),
    weighted=st.booleans(),
    ticks=st.booleans(),
    blanks=st.sampled_from([0, 0.15]),
)
OPTIONS = st.fixed_dictionaries(
    {"resamples": st.sampled_from([0, 30]), "waves": st.booleans(), "model": st.just("linear")},
    optional={
        "themes": st.just({"A": ["x1", "x2"], "B": ["x3"]}),
        "categorical": st.sampled_from([["x3"], DRIVERS]),
        "performance": st.just("top_box"),
        "lower_is_better": st.just(True),
        "min_to_model": st.sampled_from([1, 500]),
        "pair": st.sampled_from([("2", "1"), (None, "2")]),
        "focus": st.fixed_dictionaries(
            {"benchmark": st.sampled_from(["best", "rest", "top"])}
        ).flatmap(
            lambda focus: st.sampled_from(
                [
                    focus | {"column": c, "group": g}
                    for c, g in (("group", "1"), ("group", "2"), ("brand", "A"))
                ]
            )
        ),
    },
)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(DESIGNS, OPTIONS, st.booleans())
def test_every_exhibit_is_made_and_drawn(design, options, skipped):
    table = drawn(design, 3 * MOVED)
    table.loc[(table["group"] == len(design.sizes)) & skipped, "x2"] = np.nan
    found = replace(design, options=options).compare(table)
    for offer in segments.offers(found.overall, found):
        exhibit = offer.make()
        assert offer.usual_place in ("story", "appendix", "extra")
        shown = as_table(exhibit)
        assert {len(row) for row in shown.rows} == {len(shown.columns)}
        texts = [
            exhibit.headline,
            exhibit.footnote,
            *(cell.text for row in shown.rows for cell in row),
        ]
        assert not re.search(r"\bnan\b|\binf\b|None", " ".join(texts))
        assert isinstance(exhibit, Table) or figure(exhibit).data
    assert all(line.text.endswith(".") for line in segments.lines(found.overall, found))
