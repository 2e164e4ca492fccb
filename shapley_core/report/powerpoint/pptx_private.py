"""Every use of python-pptx's private parts. Importing this fails if one of them is gone."""

from typing import Any

import pptx
from pptx.opc.package import OpcPackage, XmlPart
from pptx.opc.packuri import PackURI
from pptx.oxml import parse_xml


def links_of(owner: Any) -> Any:
    """The relationships of a package or a part, by their IDs."""
    return owner._rels


def xml_of(owner: Any) -> Any:
    """A part's root element, or None for a part that python-pptx keeps as bytes."""
    return owner._element if isinstance(owner, XmlPart) else None


def set_content_type(part: Any, content_type: str) -> None:
    part._content_type = content_type


def check() -> None:
    package: Any = OpcPackage("")
    part = XmlPart(PackURI("/probe.xml"), "probe", package, parse_xml("<probe/>"))
    used = ((OpcPackage, "_rels"), (XmlPart, "_rels"), (part, "_element"), (part, "_content_type"))
    if gone := [name for owner, name in used if not hasattr(owner, name)]:
        raise ImportError(
            f"python-pptx {pptx.__version__} no longer has {', '.join(gone)}, which Shapley "
            "Drivers needs to read templates. Install the version that uv.lock names."
        )


check()
