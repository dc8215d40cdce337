"""Write docs/schemes.md from the registry, and from Weka's own list of its classes."""

from inspect import getdoc
from pathlib import Path

from arfftools.bridge.schemes import scheme_names
from arfftools.core.scheme import KINDS, PART, Kind, best_match
from arfftools.schemes.declaration import NativeScheme
from arfftools.schemes.options import Option
from arfftools.schemes.registry import NATIVE, loaded

PAGE = Path(__file__).with_name("schemes.md")
_INTRODUCTION = """# Every scheme

A *scheme* is Weka's word for a learner, a filter or the like, with its options. Each one below runs in
arfftools. Those with a table are *native*: they run in Python, without Java, and give Weka's answers. The
others run [in Weka](weka.md), and so does a native one that is given an option which its table lacks.

Every native scheme also accepts the options of Weka's that change no answer, such as `-batch-size`,
`-num-slots` and `-output-debug-info`, and the Explorer's "Copy configuration". *Parameter* is the option's
name in a [scikit-learn estimator](sklearn.md). `python docs/make_schemes_page.py` makes this page.
"""


def page() -> str:
    return _INTRODUCTION + "".join(map(_section, (*KINDS, PART)))


def _section(kind: Kind) -> str:
    native = NATIVE.get(kind, {})
    every = [*native] if kind is PART else list(dict.fromkeys([*scheme_names(kind), *native]))
    names = {full_name: _shortest(full_name, every) for full_name in every}
    title = "Parts of other schemes" if kind is PART else f"{kind.noun.capitalize()}s"
    others = ", ".join(sorted((names[each] for each in every if each not in native), key=str.casefold))
    tables = (
        _entry(names[each], loaded(native[each]))
        for each in sorted(native, key=lambda each: names[each].casefold())
    )
    return f"\n## {title}\n" + f"\nThrough Java: {others}.\n" * bool(others) + "".join(tables)


def _shortest(full_name: str, every: list[str]) -> str:
    *packages, name = full_name.split(".")
    spellings = [name, *(f"{package}.{name}" for package in packages[1:]), full_name]
    return next(each for each in spellings if best_match(each, every) == full_name)


def _entry(name: str, declared: type[NativeScheme]) -> str:
    about = " ".join((getdoc(declared) or "").partition("\n\n")[0].split())
    if classes := [
        kind for kind in getattr(getattr(declared, "capabilities", None), "classes", ()) if kind != "date"
    ]:
        about += f" The class is {' or '.join(classes)}."
    about += "" if declared.is_in_weka else " Native only."
    has_estimator = declared.full_name() in NATIVE[KINDS[0]]
    options = {field: each for field, each in declared.options().items() if not each.traits.get("inert")}
    columns = ["Option", "Meaning", "Default", *["Parameter"] * has_estimator]
    rows = [
        [_flags(each), _meaning(each), _default(each), *[f"`{field}`"] * has_estimator]
        for field, each in options.items()
    ]
    table = "".join(f"| {' | '.join(row)} |\n" for row in [columns, ["---"] * len(columns), *rows])
    return f"\n### {name}\n\n{about}\n" + f"\n{table}" * bool(rows)


def _flags(option: Option) -> str:
    return ", ".join(f"`{flag}`" for flag in option.switches or [option.flag])


def _meaning(option: Option) -> str:
    only = " or ".join(map(str, option.traits.get("only", ())))
    remark = option.range_text or (only and f"natively {only}") or ", ".join(option.spellings)
    return option.help.replace("|", "\\|") + f" ({remark})" * bool(remark)


def _default(option: Option) -> str:
    if option.switches or option.default in (None, "", ()):
        return ""
    shown = option.default if option.kind else option.words(option.default)[1]
    return (
        "`" + (" ".join(shown) if isinstance(shown, tuple) else shown).encode("unicode_escape").decode() + "`"
    )


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
