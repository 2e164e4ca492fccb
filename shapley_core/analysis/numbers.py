"""Numbers as a reader sees them."""


def number(value: float, form: str) -> str:
    """With a true minus sign, and no sign on a value that rounds to zero."""
    text = f"{value:{form}}"
    return text.replace("-", "−") if text.strip("+-0.,") else text.lstrip("+-")
