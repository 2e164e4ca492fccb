"""Short names for questions and brands, from the wording around them."""

import re

_NUMBER = re.compile(r"[a-z]?[A-Z]{1,2}\d{1,3}[a-z]?(?:[._]\d+)*(?:[.:)]\s*|\s+(?:[-–]\s+)?|$)")


def without_number(wording: str) -> str:
    """A wording without its question number, unless that is all there is.

    >>> without_number("Q6. Most recent order"), without_number("S1 Age"), without_number("Q4")
    ('Most recent order', 'Age', 'Q4')
    """
    number = _NUMBER.match(wording)
    rest = wording[number.end() :] if number else wording
    return rest if any(map(str.isalpha, rest)) else wording
