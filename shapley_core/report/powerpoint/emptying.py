"""Leaving a template with its masters and layouts, no slide, and the parts that a deck needs."""

from typing import Any

from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI

from shapley_core.report.powerpoint import pptx_private
from shapley_core.report.powerpoint.markup import P, document, element_of, find

# The sample slides, and the parts that picture, list, discuss or automate them.
_LEFT_BEHIND = {
    "slide",
    "thumbnail",
    "extended-properties",
    "core-properties",
    "viewProps",
    "presProps",
    "commentAuthors",
    "authors",
    "changesInfo",
    "revisionInfo",
    "vbaProject",
}
_LISTS = (
    "p:sldIdLst | p:custShowLst | p:modifyVerifier | p:notesMasterIdLst"
    " | .//p:ext[*[local-name()='sectionLst']]"
)
# PowerPoint offers to repair a deck without these. A client's own can name slides that are gone.
_FRESH = (
    ("presProps", P.presentationPr(), CONTENT_TYPE.PML_PRES_PROPS, RELATIONSHIP_TYPE.PRES_PROPS),
    ("viewProps", P.viewPr(), CONTENT_TYPE.PML_VIEW_PROPS, RELATIONSHIP_TYPE.VIEW_PROPS),
)


def empty(package: Any, main: Any) -> None:
    """Cut every link to what is left behind. A part that nothing links to is not saved."""
    pptx_private.set_content_type(main, CONTENT_TYPE.PML_PRESENTATION_MAIN)
    presentation = main.presentation.element
    for element in find(presentation, _LISTS):
        element.getparent().remove(element)
    for owner in (package, *package.iter_parts()):
        links, root = pptx_private.links_of(owner), pptx_private.xml_of(owner)
        for link in list(links.values()):
            if link.reltype.rpartition("/")[2] in _LEFT_BEHIND:
                links.pop(link.rId)
                for element in [] if root is None else find(root, ".//*[@r:id=$id]", id=link.rId):
                    element.getparent().remove(element)
    for name, content, content_type, relation in _FRESH:
        part = Part(PackURI(f"/ppt/{name}.xml"), content_type, package, document(content))
        main.relate_to(part, relation)
    # Keynote refuses a deck whose notes master is not listed.
    notes = main.relate_to(main.notes_master_part, RELATIONSHIP_TYPE.NOTES_MASTER)
    listed = P.notesMasterIdLst(P.notesMasterId(**{"r:id": notes}))
    find(presentation, "p:sldMasterIdLst")[0].addnext(element_of(listed))
