"""The language files, and looking words up in them."""

import pytest

from shapley_core.survey import language
from shapley_core.survey.language.scales import misspells
from shapley_core.survey.language.topics import languages


def test_every_topic_is_one_that_english_has():
    english = languages()["en"]
    for code, data in languages().items():
        for table in ("words", "numbered"):
            assert data.get(table, {}).keys() <= english[table].keys(), code


@pytest.mark.parametrize(
    ("topic", "text", "said"),
    [
        ("recommend", "Q12_WouldRecommend", True),
        ("recommend", "Würden Sie uns weiterempfehlen?", True),
        ("overall", "Overall, how satisfied were you?", True),
        ("overall", "Staff wore overalls", False),
        ("wave", "wave2", True),
        ("wave", "Microwave", False),
    ],
)
def test_says(topic, text, said):
    assert language.says(topic, text) is said


def test_an_unknown_topic_is_an_error():
    with pytest.raises(KeyError):
        language.says("no such topic", "text")


@pytest.mark.parametrize(
    ("typed", "meant", "is_slip"),
    [
        ("Very satisifed", "Very satisfied", True),
        ("Stronglyagree", "Strongly agree", True),
        ("Very DAG", "Very AG", False),
        ("Muy inútil", "Muy útil", False),
        ("Very atypical", "Very typical", False),
        ("Decreased", "Increased", False),
    ],
)
def test_a_slip_is_never_the_opposite(typed, meant, is_slip):
    assert misspells(typed, meant) is is_slip
