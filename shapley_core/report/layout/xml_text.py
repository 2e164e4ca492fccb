"""XML written as text, which is several times faster than building a tree to serialise."""

from collections.abc import Callable
from functools import partial
from html import escape


class Xml(str):
    """Markup. Any other string that goes into an element is text, and is escaped."""

    __slots__ = ()


class Tags:
    """Builds the elements of one namespace.

    >>> a = Tags("a:")
    >>> a.r(a.t("R&D <1%"), lang="en")
    '<a:r lang="en"><a:t>R&amp;D &lt;1%</a:t></a:r>'
    """

    def __init__(self, prefix: str = "") -> None:
        self._prefix = prefix

    def __call__(self, tag: str, /, *children: str, **attributes: str) -> Xml:
        opening = name = self._prefix + tag
        for key, value in attributes.items():
            opening += f' {key}="{value if value.isalnum() else escape(value)}"'
        if not children:
            return Xml(f"<{opening}/>")
        inside = "".join([c if type(c) is Xml else escape(c, quote=False) for c in children])
        return Xml(f"<{opening}>{inside}</{name}>")

    def __getattr__(self, tag: str) -> Callable[..., Xml]:
        if tag.startswith("_"):
            raise AttributeError(tag)
        build = partial(self.__call__, tag)
        setattr(self, tag, build)
        return build


def joined(*parts: Xml) -> Xml:
    return Xml("".join(parts))
