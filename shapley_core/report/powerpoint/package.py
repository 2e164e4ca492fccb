"""A deck's zip: the emptied template's parts as they are, and the slides added to them.

Adding a slide through python-pptx takes ten times as long as writing it, and saving compresses the
template's pictures again for every deck.
"""

import io
import posixpath
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime

from pptx.opc.constants import CONTENT_TYPE, NAMESPACE, RELATIONSHIP_TYPE

from shapley_core.report.layout.xml_text import Tags, Xml
from shapley_core.report.powerpoint.markup import DECLARATION, P, element_of, find, markup_of, parse
from shapley_core.report.powerpoint.slide_xml import CHART_LINK, WrittenSlide

_TYPES, _ROOT_LINKS, _PROPERTIES = "[Content_Types].xml", "_rels/.rels", "/docProps/core.xml"
_FIRST_SLIDE_ID = 256
_T = Tags()

Links = Mapping[str, tuple[str, str]]
"""By ID, the kind of each link and the name of the part that it leads to."""
NewPart = tuple[str, str, bytes, Links]
"""Its name, content type, content and links."""


def _links_name(part: str) -> str:
    folder, name = posixpath.split(part)
    return f"{folder}/_rels/{name}.rels".lstrip("/")


def _links(part: str, links: Links) -> list[Xml]:
    depth = "../" * (part.count("/") - 2)

    def relative(target: str) -> str:
        inside = part.startswith("/ppt/") and target.startswith("/ppt/")
        return depth + target.removeprefix("/ppt/") if inside else target

    return [
        _T.Relationship(Id=id, Type=kind, Target=relative(to)) for id, (kind, to) in links.items()
    ]


def _linked(links: bytes, owner: str, kind: str) -> str:
    """The name of the part that `owner` links to in this way."""
    (target,) = find(parse(links), "*[@Type=$kind]/@Target", kind=kind)
    return posixpath.normpath(posixpath.join(posixpath.dirname(owner), target))


def _extended(xml: bytes, children: Sequence[Xml]) -> bytes:
    """The same list of links or content types, with more at its end."""
    start, _, end = xml.rpartition(b"</")
    return b"%s%s</%s" % (start, "".join(children).encode(), end)


class DeckPackage:
    def __init__(self, template: bytes) -> None:
        with zipfile.ZipFile(io.BytesIO(template)) as source:
            parts = {name: source.read(name) for name in source.namelist()}
        root_links = parts.pop(_ROOT_LINKS)
        self._name = _linked(root_links, "/", RELATIONSHIP_TYPE.OFFICE_DOCUMENT)
        self._types, self._main = parts.pop(_TYPES), parts.pop(self._name[1:])
        self._links = parts.pop(_links_name(self._name))
        self._notes_master = _linked(self._links, self._name, RELATIONSHIP_TYPE.NOTES_MASTER)
        properties = {"properties": (RELATIONSHIP_TYPE.CORE_PROPERTIES, _PROPERTIES[1:])}
        parts[_ROOT_LINKS] = _extended(root_links, _links("/", properties))
        if b'Extension="xlsx"' not in self._types:
            sheets = _T.Default(Extension="xlsx", ContentType=CONTENT_TYPE.SML_SHEET)
            self._types = self._types.replace(b"<Default", sheets.encode() + b"<Default", 1)
        unchanging = io.BytesIO()
        with zipfile.ZipFile(unchanging, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in parts.items():
                archive.writestr(name, content)
        self._unchanging = unchanging.getvalue()

    def write(self, slides: Sequence[WrittenSlide], title: str) -> bytes:
        listed = {
            f"rIdSlide{number}": (RELATIONSHIP_TYPE.SLIDE, f"/ppt/slides/slide{number}.xml")
            for number in range(1, len(slides) + 1)
        }
        parts = [part for n, slide in enumerate(slides, 1) for part in self._parts(slide, n)]
        parts.append((_PROPERTIES, CONTENT_TYPE.OPC_CORE_PROPERTIES, _properties(title), {}))
        types = [_T.Override(PartName=name, ContentType=kind) for name, kind, _, _ in parts if kind]
        target = io.BytesIO(self._unchanging)
        with zipfile.ZipFile(target, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(_TYPES, _extended(self._types, types))
            archive.writestr(self._name[1:], self._presentation(list(listed)))
            archive.writestr(
                _links_name(self._name), _extended(self._links, _links(self._name, listed))
            )
            for name, kind, content, links in parts:
                archive.writestr(name[1:], content, None if kind else zipfile.ZIP_STORED)
                if links:
                    xml = _T.Relationships(*_links(name, links), xmlns=NAMESPACE.OPC_RELATIONSHIPS)
                    archive.writestr(_links_name(name), DECLARATION + xml)
        return target.getvalue()

    def _presentation(self, links: list[str]) -> bytes:
        root = parse(self._main)
        ids = (P.sldId(id=str(n), **{"r:id": id}) for n, id in enumerate(links, _FIRST_SLIDE_ID))
        before = find(root, "p:notesMasterIdLst | p:handoutMasterIdLst")[-1]
        before.addnext(element_of(P.sldIdLst(*ids)))
        return (DECLARATION + markup_of(root)).encode()

    def _parts(self, slide: WrittenSlide, number: int) -> Iterator[NewPart]:
        name = f"/ppt/slides/slide{number}.xml"
        links = {"rId1": (RELATIONSHIP_TYPE.SLIDE_LAYOUT, slide.layout.part)}
        if slide.notes:
            notes = f"/ppt/notesSlides/notesSlide{number}.xml"
            links["rId2"] = RELATIONSHIP_TYPE.NOTES_SLIDE, notes
            back = {
                "rId1": (RELATIONSHIP_TYPE.NOTES_MASTER, self._notes_master),
                "rId2": (RELATIONSHIP_TYPE.SLIDE, name),
            }
            yield notes, CONTENT_TYPE.PML_NOTES_SLIDE, slide.notes, back
        if slide.chart:
            # Named unlike PowerPoint's own, as a template's layout may hold a chart1.xml.
            chart = f"/ppt/charts/chart_{number}.xml"
            sheet = f"/ppt/embeddings/Microsoft_Excel_Sheet_{number}.xlsx"
            links[CHART_LINK] = RELATIONSHIP_TYPE.CHART, chart
            data = {"rId1": (RELATIONSHIP_TYPE.PACKAGE, sheet)}
            yield chart, CONTENT_TYPE.DML_CHART, slide.chart[0], data
            yield sheet, "", slide.chart[1], {}
        yield name, CONTENT_TYPE.PML_SLIDE, slide.xml(number), links


def _properties(title: str) -> bytes:
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    dates = (
        _T(f"dcterms:{event}", now, **{"xsi:type": "dcterms:W3CDTF"})
        for event in ("created", "modified")
    )
    namespaces = {
        "xmlns:cp": "http://schemas.openxmlformats.org/package/2006/metadata/core-properties",
        "xmlns:dc": "http://purl.org/dc/elements/1.1/",
        "xmlns:dcterms": "http://purl.org/dc/terms/",
        "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    }
    return (
        DECLARATION + _T("cp:coreProperties", _T("dc:title", title), *dates, **namespaces)
    ).encode()
