"""Hints and notes name the options of arfftools' other commands, which Weka's command lines do not have."""

import re

_OPTION = re.compile(r"--(?:century|date|dense|encoding|missing|nominal|numeric|relabel|repair|string)\b")
_NAMES_ITS_COMMAND = re.compile(r"arfftools \w+ [^;]*")
_IN_WEKAS_WORDS = {
    r"search for a subset with: arfftools select \S+ --search (\S+)": r"search for a subset with -s \1",
    r'for codes in a sheet, such as 0 and 1, add --nominal "\*"': (
        "make codes, such as 0 and 1, into labels with the filter NumericToNominal"
    ),
    r"leave out --search": "leave out -s",
    r"add(?: --ignore (?:'[^']*'|\"'\"|[^\s'])+)+": "drop such attributes with the filter Remove",
}


def for_wekas_command_line(advice: str) -> str:
    """The advice with Weka's own options, or else with the command that has those that it names."""
    for ours, wekas in _IN_WEKAS_WORDS.items():
        advice = re.sub(ours, wekas, advice)
    if not (options := dict.fromkeys(_OPTION.findall(_NAMES_ITS_COMMAND.sub("", advice)))):
        return advice
    return (
        f"{advice.rstrip('.')}. Weka's command lines have no {' or '.join(options)}: give that to "
        "`arfftools convert FILE NEW.arff`, and then use the new file"
    )
