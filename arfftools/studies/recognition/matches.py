"""The report of one run of recognition."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from arfftools.core.atomic import PathLike
from arfftools.core.plurals import counted
from arfftools.report.blocks import Grid
from arfftools.report.content import Section
from arfftools.report.model import Report
from arfftools.report.provenance import provenance
from arfftools.vision.recognition.naming import Recognition
from arfftools.vision.recognition.users import UserBase

Results = Mapping[Path, Sequence[Recognition]]


def match_records(results: Results) -> list[dict[str, Any]]:
    """Plain data for each face. `box`, `truth` and `accepted` appear where they are known."""
    return [
        {"image": str(path)} | {key: value for key, value in asdict(face).items() if value is not None}
        for path, faces in results.items()
        for face in faces
    ]


def matches_report(users: UserBase, results: Results, *, model: PathLike | None = None) -> Report:
    """Each face's matches, and the count of correct ones where names are known. `model` is `users`' file."""
    faces = [(path, face) for path, found in results.items() for face in found]
    known = [face for _, face in faces if face.truth is not None]
    correct = sum(face.is_correct for face in known)
    summary = (
        f"{correct} of {len(known)} correct ({correct / len(known):.1%})"
        if known
        else counted(len(faces), "face")
    )
    if (top := max((len(face.matches) for face in known), default=1)) > 1:
        summary += f", {sum(face.truth in [m.name for m in face.matches] for face in known)} in the top {top}"
    rows = [
        [
            f"{path} {list(face.box)}" if face.box else str(path),
            ", ".join(f"{match.name} ({match.distance:.5g})" for match in face.matches),
            _remark(face),
        ]
        for path, face in faces
    ]
    return Report(
        "Recognised faces",
        [Section("Matches", [Grid(["Image", "Matches (distance)", "Remark"], rows)])],
        provenance(
            {"method": users.method, "eigenfaces": users.count, "size": users.size},
            filter(None, [model, *results]),
        ),
        {"faces": match_records(results), "correct": correct, "known": len(known)},
        summary,
    )


def _remark(face: Recognition) -> str:
    if face.truth is not None:
        return "correct" if face.is_correct else f"wrong: it is {face.truth}"
    return "too far to be sure" if face.accepted is False else ""
