"""Every use of what Starlette does not document."""

from starlette.formparsers import MultiPartParser

from shapley_core.ui.server.missing_part import MissingPart


def keep_uploads_in_memory() -> None:
    """By default an upload of over 1 MB passes through a temporary file. 0 is no limit."""
    if not hasattr(MultiPartParser, "spool_max_size"):
        raise MissingPart("starlette", ["MultiPartParser.spool_max_size"])
    MultiPartParser.spool_max_size = 0
