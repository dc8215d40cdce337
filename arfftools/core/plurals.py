"""Counts in messages."""


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """As in "1 face" and "1,200 faces". Give `plural` where adding an s does not make it."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
