"""Filling in the fixed parts of exported code."""

import jinja2

from arfftools.core.version import VERSION


def filled(template: str, **parts: object) -> str:
    """Nothing is escaped here: each part must be valid code already."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("arfftools.exports"),
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
    )
    return templates.get_template(template).render(parts, version=VERSION)
