"""`arfftools faces enroll`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Literal

import typer

from arfftools.cli.face_options import EigenfaceCount, FaceSize, Gallery
from arfftools.cli.options import file_to_write
from arfftools.cli.output import say
from arfftools.core.overwriting import rewriting


def command(
    gallery: Gallery,
    save: Annotated[
        Path,
        typer.Option("-d", "--save", callback=file_to_write, help="The user base to make, or to add to."),
    ],
    method: Annotated[
        Literal["aligned", "elastic", "eigen", "fisher"] | None,
        typer.Option(help="Only aligned, the default, tells strangers without a threshold of your own."),
    ] = None,
    count: EigenfaceCount = None,
    size: FaceSize = None,
    name: Annotated[str | None, typer.Option(help="Enrol every image as this one person.")] = None,
    naming: Annotated[
        Literal["folder", "file"] | None,
        typer.Option("--names-from", help="What people are named after. By default the layout decides."),
    ] = None,
    cropped: Annotated[bool, typer.Option("--cropped", help="Take each image whole, as one face.")] = False,
    replace: Annotated[bool, typer.Option("--replace", help="Start afresh if the user base exists.")] = False,
) -> None:
    """Make a user base, or add people and photos to one that exists.

    Adding keeps everyone, and keeps the method and its settings unless new ones are given. A picture
    without a face is refused, and nothing is then changed.

    Example: arfftools faces enroll gallery -d users.model
    """
    from arfftools.vision.recognition.updating import lock_user_base
    from arfftools.vision.recognition.users import enroll, load_user_base

    with lock_user_base(save):
        if save.is_file() and save.stat().st_size and not replace:
            before = load_user_base(save)
            users = before.add(gallery, naming=naming, name=name, cropped=cropped)
            users, known = users.with_settings(method=method, count=count, size=size), set(before.people)
        else:
            users = enroll(
                gallery,
                method=method or "aligned",
                count=count,
                size=size,
                naming=naming,
                name=name,
                cropped=cropped,
            )
            known = set()
        with rewriting(save) if known else nullcontext():
            users.save(save)
    new = [person for person in users.people if person not in known]
    say(f"New people: {', '.join(new[:8]) or 'none'}{f' and {len(new) - 8} more' if len(new) > 8 else ''}")
    say(f"Wrote {save}: {users.gallery.summary}, {users.method} method")
