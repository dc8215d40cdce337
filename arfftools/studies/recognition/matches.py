"""The report of one run of recognition."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from arfftools.core.atomic import PathLike
from arfftools.core.plurals import counted
from arfftools.report.blocks import Grid
from arfftools.report.content import Section
from arfftools.report.model import Report
from arfftools.report.provenance import provenance
from arfftools.vision.recognition.gallery import true_name
from arfftools.vision.recognition.naming import Recognition
from arfftools.vision.recognition.users import UserBase

Results = Mapping[Path, Sequence[Recognition]]
Record = Mapping[str, Any]


def match_records(results: Results, people: Collection[str]) -> list[dict[str, Any]]:
    """Plain data for each face, and for each image without one, whose `matches` are empty.

    `name` is always there. `box`, `truth` and `accepted` appear where they are known.
    """
    known, records = set(people), []
    for path, faces in results.items():
        for fields in [*map(asdict, faces)] or [{"matches": [], "truth": true_name(path, known)}]:
            given = {key: value for key, value in fields.items() if value is not None}
            records.append({"image": str(path), "name": None, **given})
    return records


def matches_report(users: UserBase, results: Results, *, model: PathLike | None = None) -> Report:
    """Each face's matches, and the count of correct ones where names are known. `model` is `users`' file."""
    records = match_records(results, users.people)
    known = [record for record in records if "truth" in record]
    correct = sum(map(_is_correct, known))
    rows = [
        [
            f"{record['image']} {list(record['box'])}" if "box" in record else record["image"],
            record["name"] or ("unknown" if record["matches"] else "no face"),
            ", ".join(f"{match['name']} ({match['distance']:.5g})" for match in record["matches"]),
            _remark(record),
        ]
        for record in records
    ]
    return Report(
        "Recognised faces",
        [Section("Matches", [Grid(["Image", "Name", "Nearest (distance)", "Remark"], rows)])],
        provenance(
            {"method": users.method, "eigenfaces": users.count, "size": users.size},
            filter(None, [model, *results]),
        ),
        {"faces": records, "correct": correct, "known": len(known)},
        _summary(records, known),
    )


def _summary(records: Sequence[Record], known: Sequence[Record]) -> str:
    """Every image that is named after someone counts once, whether it shows one face, several or none."""
    faces = [record for record in records if record["matches"]]
    named = sum(record["name"] is not None for record in faces)
    parts = [f"{counted(len(faces), 'face')}: {named} named, {len(faces) - named} unknown"]
    if faceless := len(records) - len(faces):
        parts.append(f"no face in {counted(faceless, 'image')}")
    if known:
        correct = sum(map(_is_correct, known))
        score = f"{correct} of {len(known)} correct ({correct / len(known):.1%}) by the nearest person"
        if (top := max(len(record["matches"]) for record in known)) > 1:
            listed = sum(any(match["name"] == one["truth"] for match in one["matches"]) for one in known)
            score += f", {listed} in the top {top}"
        parts.insert(0, score)
    return "; ".join(parts)


def _is_correct(record: Record) -> bool:
    return any(match["name"] == record["truth"] for match in record["matches"][:1])


def _remark(record: Record) -> str:
    if "truth" not in record:
        return ""
    if _is_correct(record):
        return "correct" if record["name"] else "nearest is correct"
    return f"wrong: it is {record['truth']}"
