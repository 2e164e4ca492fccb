"""Expected problems, each worded for a researcher: what is wrong, where, and what to do."""


class ShapleyError(Exception):
    """The root of every refusal. Its message is fit to show as it is, as plain text."""


class FileError(ShapleyError):
    """A survey file, template or saved analysis cannot be read or written."""


class LimitError(ShapleyError):
    """The input is past a stated limit."""


class ChoiceError(ShapleyError):
    """What was asked does not fit the survey: an unknown column, or one in two roles."""


class DataError(ShapleyError):
    """The answers cannot support the analysis that was asked for."""


class UnmatchedColumns(ChoiceError):
    """A saved analysis uses columns that this survey lacks, or has in another form."""
