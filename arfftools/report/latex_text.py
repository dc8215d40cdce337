"""Any text as LaTeX that prints it and does nothing else."""

import re
import unicodedata

_SPELLINGS = {
    **{letter: f"\\{letter}" for letter in "&%$#_{}"},
    # After a line's end, [ and * would be taken for its arguments.
    **{letter: f"{{{letter}}}" for letter in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    "\n": " ",
    "\t": " ",
    "\u2264": r"\ensuremath{\leq}",
    "\u2265": r"\ensuremath{\geq}",
    "\u21aa": r"\ensuremath{\hookrightarrow}",
}
_TABLE = str.maketrans(_SPELLINGS)
_LIGATURE = re.compile(r"([-,'])(?=\1)")
_LONG_WORD = re.compile(r"(\S{26,})")
_GREEK = re.compile(
    "GREEK (?:SMALL LETTER (?!OMICRON)([A-Z]+)"
    "|CAPITAL LETTER (GAMMA|DELTA|THETA|LAMDA|XI|PI|SIGMA|UPSILON|PHI|PSI|OMEGA))"
)
_GREEK_BLOCK = range(0x391, 0x3CA)


def escaped(text: str) -> str:
    return _LIGATURE.sub(r"\1{}", unicodedata.normalize("NFC", text).translate(_TABLE))


def breakable(text: str) -> str:
    """`escaped`, with places to break inside long names, which have no spaces."""
    parts = _LONG_WORD.split(text)
    for at in range(1, len(parts), 2):
        parts[at] = r"\allowbreak{}".join(map(escaped, re.findall(".{1,8}", parts[at])))
    parts[::2] = map(escaped, parts[::2])
    return "".join(parts)


def stand_ins(source: str) -> list[str]:
    """Lines for the preamble, without which pdfLaTeX stops at the first letter that it lacks."""
    return [
        rf"\standin{{{letter}}}{{{ord(letter):04X}}}{{{_stand_in(letter)}}}"
        for letter in sorted(set(source))
        if not letter.isascii()
    ]


def _stand_in(letter: str) -> str:
    if ord(letter) in _GREEK_BLOCK and (greek := _GREEK.fullmatch(unicodedata.name(letter, ""))):
        name = greek[1].lower() if greek[1] else greek[2].title()
        return rf"\ensuremath{{\{name.replace('amda', 'ambda')}}}"
    return f"[U+{ord(letter):04X}]"
