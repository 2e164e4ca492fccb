"""File names made from users' text."""

from pathvalidate import sanitize_filename

from shapley_core.report.layout.text import clean


def safe_name(text: str) -> str:
    """A name, without its extension, that Windows, macOS and Linux all accept.

    >>> safe_name("Région: Nord/Est")
    'Région Nord Est'
    """
    visible = "".join(character if character.isprintable() else " " for character in text)
    name = sanitize_filename(clean(visible).lstrip(". "), replacement_text=" ", max_len=120)
    return clean(name).strip(". ") or "untitled"
