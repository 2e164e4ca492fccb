"""Escaping for Markdown. tests/browser/test_picker.py checks it against the real renderer."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shapley_core.ui.widgets.text import plain

TEXTS = st.lists(
    st.sampled_from([*"\\`*_[](){}<>|~$&#!:@-=+./ \n1aé", "www", "http://", "smile"]), max_size=20
).map("".join)


@settings(derandomize=True, max_examples=300)
@given(TEXTS)
def test_the_words_are_kept_and_no_markup_is_left(text):
    escaped = plain(text)
    read = re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", escaped)
    assert read.replace("\u2060", "") == " ".join(text.split())
    assert not re.search(r"[\\`*_\[\]<>|~$&#\n]", re.sub(r"\\.", "", escaped))
    assert not re.search(r"://|www\.|\w@|:\w+:|->|<-|--|[<>~]=", read)


@pytest.mark.parametrize("text", ["Value for money (31%)", "Q1: Wi-Fi, 1.5 or 2?", "価格は？"])
def test_ordinary_wording_is_untouched(text):
    assert plain(text) == text
