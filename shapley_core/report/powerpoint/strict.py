"""Strict Open XML, which PowerPoint can save, respelled as the usual Transitional form."""

import io
import re
import zipfile

_STRICT = b"http://purl.oclc.org/ooxml/"
_USUAL = b"http://schemas.openxmlformats.org/"
_NAMESPACE = re.compile(re.escape(_STRICT) + rb"(\w+)/")
_PROPERTIES = re.compile(rb"(officeDocument/2006/(?:relationships/)?(?:extended|custom))Properties")
_THUMBNAIL = b"/2006/relationships/metadata/thumbnail"
# An attribute inside a tag, so that a slide's own text is never touched.
_PERCENT = re.compile(rb'(\s\w+=")(-?\d+(?:\.\d+)?)%(?="[^<>]*>)')
_FREE_TEXT = (b"name", b"descr", b"title", b"formatCode", b"typeface")


def as_transitional(data: bytes) -> bytes:
    """The same package, or `data` itself if it is not Strict."""
    with zipfile.ZipFile(io.BytesIO(data)) as source:
        if _STRICT not in source.read("_rels/.rels"):
            return data
        target = io.BytesIO()
        with zipfile.ZipFile(target, "w") as archive:
            for name in dict.fromkeys(source.namelist()):
                content = source.read(name)
                is_xml = name.endswith((".xml", ".rels"))
                archive.writestr(name, _respelled(content) if is_xml else content)
    return target.getvalue()


def _respelled(xml: bytes) -> bytes:
    """Namespaces gain their year, and val="75%" becomes val="75000"."""
    xml = _NAMESPACE.sub(_USUAL + rb"\1/2006/", xml)
    xml = _PROPERTIES.sub(rb"\1-properties", xml).replace(b' conformance="strict"', b"")
    xml = xml.replace(b"officeDocument" + _THUMBNAIL, b"package" + _THUMBNAIL)
    return _PERCENT.sub(_thousandths, xml)


def _thousandths(found: re.Match[bytes]) -> bytes:
    if found[1][1:-2] in _FREE_TEXT:
        return found[0]
    return b"%s%d" % (found[1], round(float(found[2]) * 1000))
