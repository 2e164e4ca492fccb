"""Takes out the HTML that survey tools leave in wordings and answers."""

import html
import re
from dataclasses import replace

import numpy as np

from shapley_core.common.words import tidy
from shapley_core.survey.cells import Cells

_ATTRIBUTES = r"(?:\s+[\w-]+\s*=[^<>]*|\s*/?)"
_INLINE = re.compile(
    rf"</?(?:a|b|i|u|em|strong|span|font|sup|sub|small|big|mark|label|img){_ATTRIBUTES}>", re.I
)
_BREAK = re.compile(rf"</?(?:br|p|div|li|ul|ol|center|h\d|table|tbody|tr|td){_ATTRIBUTES}>", re.I)
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{2,6}|#x[\da-fA-F]{2,5});")


def without_html(text: str) -> str:
    """The words of "<b>Very</b>&nbsp;good". "<5" and "<none>" stay, and so does a lone picture."""
    words = _BREAK.sub(" ", _INLINE.sub("", text))
    words = _ENTITY.sub(lambda entity: html.unescape(entity[0]), words)
    return text if words == text else tidy(words) or text


def answers_without_html(cells: Cells) -> Cells:
    """Text answers without their HTML. Those that then read alike are one answer."""
    if not cells.is_text or cells.codes is None or cells.labels or cells.declared_missing:
        return cells
    texts = cells.values.tolist()
    whole = "".join(texts)
    if "<" not in whole and "&" not in whole:
        return cells
    cleaned = Cells.of_text([without_html(text) for text in texts], np.asarray(cells.codes))
    return replace(cells, values=cleaned.values, codes=cleaned.codes)
