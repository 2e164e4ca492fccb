"""What the wordings in one survey mean, each worked out once."""

import re
from functools import cache
from math import isnan

from shapley_core.common.notes import Note
from shapley_core.common.words import spelling
from shapley_core.survey.language.lexicon import means_missing, own_words
from shapley_core.survey.language.scales import MAX_WORDINGS, WordedScale, leaning, recognise
from shapley_core.survey.language.topics import is_only
from shapley_core.survey.scoring.numerals import numbered, read_numbers


class Glossary:
    """Thousands of columns share a few sets of answers.

    These caches hold answers, so they belong to one survey and are freed with it.
    """

    def __init__(self) -> None:
        self.numbers_and_words = cache(_numbers_and_words)
        self.numbered = cache(numbered)
        self.means_missing = cache(means_missing)
        self.is_answer_beside = cache(_is_answer_beside)
        self.answer_key = cache(_answer_key)
        self.leaning = cache(leaning)
        self.recognise = cache(recognise)
        self.widened = cache(WordedScale.widened)


def _answer_key(answer: str | float) -> str:
    """A worded answer's spelling; nothing for a number or a "don't know"."""
    if isinstance(answer, str) and any(map(str.isalpha, answer)) and not means_missing(answer):
        return spelling(answer)
    return ""


def _numbers_and_words(
    texts: frozenset[str], comma_file: bool
) -> tuple[dict[str, tuple[float, str]], Note | None]:
    """Each text's number, or NaN, and its words; and any remark on how the numbers were read."""
    listed = sorted(texts)
    numbers, remark = read_numbers(listed, comma_file)
    read = zip(listed, numbers.tolist(), strict=True)
    return {text: numbered(text) if isnan(n) else (n, "") for text, n in read}, remark


def _is_answer_beside(text: str, others: frozenset[str]) -> bool:
    """Whether the other answers show that one which usually means no answer is a real one.

    Beside Europe or APAC, NA is North America. Beside "Applies" and "Fully applies", "Does not
    apply" is a point of the scale, and so is "Unsure" beside "Very unsure".
    """
    if len(others) > MAX_WORDINGS:
        return False
    if re.fullmatch("[A-Z]{2}", text):
        codes = [one for one in others if re.fullmatch("[A-Z]{2,5}", one) and not leaning(one)]
        is_region = text == "NA" and any(is_only("region", one) for one in others)
        return is_region or len(codes) > max(1, len(others) / 2)
    if not any(own_words(text) & own_words(one) for one in others):
        return False
    found, without = recognise({text, *others}), recognise(others)
    return bool(
        found
        and len(found.degrees) > len(others)
        and len(found.scale.degrees) > len(without.scale.degrees if without else ())
    )
