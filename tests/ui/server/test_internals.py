"""The server does not start once a library's undocumented part has gone."""

import pytest

from tests.browser.harness import APP_COMMAND, serve


@pytest.mark.parametrize(
    ("removal", "part"),
    [
        ("import starlette.formparsers as f; del f.MultiPartParser.spool_max_size", "spool_max"),
        ("import streamlit.net_util as n; del n.get_internal_ip", "get_internal_ip"),
    ],
)
def test_a_missing_part_stops_the_start_and_is_named(removal, part):
    *python, launch = APP_COMMAND
    refusal = pytest.raises(RuntimeError, match=f"cannot keep surveys private.*{part}")
    with refusal, serve([*python, f"{removal}; {launch}"]):
        pass
