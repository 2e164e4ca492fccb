"""Users' text, made inert for Streamlit's Markdown."""

import re

# What Markdown, LaTeX and Streamlit's directives read as markup: anywhere, or opening a line.
_MARKUP = re.compile(r"[\\`*_\[\]{}<>|~$&#!]|:(?=\S)|^[-+=]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])")

# Links, shortcodes and arrows are found after backslashes have been taken out, so only an
# invisible character stops them.
_WORD_JOINER = "\u2060"
_FOUND_LATER = re.compile(
    r"(?<=:)(?=\S)|(?<=\S)(?=@)|(?<=www)(?=\.)|(?<=[<>~])(?==)|(?<=[<-])(?=-)|(?<=-)(?=\\>)",
    re.IGNORECASE,
)


def plain(text: str) -> str:
    """Markdown that shows `text` as it is, on one line, and fetches and links nothing."""
    escaped = _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
    return _FOUND_LATER.sub(_WORD_JOINER, _LIST_NUMBER.sub(r"\1\\\2", escaped))
