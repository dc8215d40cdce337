"""What `weka` adds to Java: short names, clear errors, and care for files."""

import pytest

import arfftools

J48, LMT = "weka.classifiers.trees.J48", "weka.classifiers.trees.LMT"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    arfftools.write_samples(tmp_path, ["weather"])
    arfftools.write(arfftools.sample("houses"), "houses.arff")
    return tmp_path


def test_short_names_and_javas_own_words_are_taken():
    expected = arfftools.run_weka([J48, "-t", "weather.arff", "-p", "0"])
    assert arfftools.run_weka("J48 -t weather.arff -p 0") == expected
    assert arfftools.run_weka("java -Xmx1g -cp weka.jar weka.Run .J48 -t weather.arff -p 0") == expected
    assert "Options specific to weka.classifiers.rules.DecisionTable" in arfftools.run_weka(
        "DecisionTable -h"
    )


@pytest.mark.parametrize(
    ("line", "said"),
    [
        (f"{J48} -t absent.arff", "absent.arff: cannot read"),
        (f"{LMT} -t absent.arff", "absent.arff: cannot read"),
        (f"{J48}", "needs training data"),
        (f"{J48} -t weather.arff -x many", "-x must be a whole number"),
        (f"{J48} -t weather.arff -wrong", "Illegal options: -wrong"),
        (f"{J48} -t weather.arff -i", "leave out -i"),
        ("supervised.Discretize -i weather.arff", "-c last"),
        (f"{LMT} -t houses.arff", "Cannot handle numeric class"),
        ("weka.associations.Apriori -t houses.arff", "needs nominal attributes"),
        ("weka.filters.unsupervised.attribute.Add -i weather.arff -wrong", "Illegal options"),
        ("weka.classifiers.trees.J84 -t weather.arff", "did you mean 'J48'"),
        ("weka.classifiers.trees.Id3 -t weather.arff", "package simpleEducationalLearningSchemes"),
        ("weka.gui.GUIChooser", "opens a window"),
        (f"{J48} -l weather.arff -T weather.arff", "-l takes a model that Weka saved"),
        (f"{J48} -xml weather.arff", "-xml is refused"),
        (f"{J48} -t weather.arff -d weather.arff", "overwrite an input"),
        ("Normalize -i weather.arff -o weather.arff", "overwrite an input"),
        ("Center -i weather.arff -o ./weather.arff", "overwrite an input"),
        ("Center -i weather.arff -o out.arff -c 9", "Weka failed"),
    ],
)
def test_a_failure_is_a_short_error_and_changes_no_file(line, said, cli, folder):
    before = {path.name: path.read_bytes() for path in folder.iterdir()}
    outcome = cli("weka", *line.split())
    assert outcome.code != 0
    assert said in outcome.stderr
    assert len(outcome.stderr.splitlines()) <= 2
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize(
    ("flags", "hint"),
    [
        ("-do-not-output-per-class-statistics", "arfftools weka"),
        ("--json -threshold-label yes", "use --positive"),
        ("-p 0", "use --predictions"),
        ("-C 0.1", "one pair of quotes"),
    ],
)
def test_other_commands_name_their_equivalent_of_wekas_flags(flags, hint, cli, folder):
    outcome = cli("classify", "J48", "-t", "weather.arff", *flags.split())
    assert outcome.code == 2
    assert hint in outcome.stderr
    assert len(list(folder.iterdir())) == 2


def test_a_line_may_be_in_one_pair_of_quotes_or_have_a_handouts_long_dashes(cli):
    line = "J48 -M 5 -t weather.arff -p 0"
    expected = arfftools.run_weka(line)
    assert cli("weka", line).stdout == expected
    assert arfftools.run_weka(line.replace("-", "\N{EN DASH}")) == expected
    copied = cli("classify", "J48 \N{EN DASH}M 5", "\N{EN DASH}t", "weather.arff")
    assert (copied.code, copied.stdout) == (0, cli("classify", "J48 -M 5", "-t", "weather.arff").stdout)


def test_a_percentage_may_have_its_sign(cli):
    plain, signed = (cli("classify", "J48", "-t", "weather.arff", "--split", each) for each in ("66", "66%"))
    assert (signed.code, signed.stdout) == (0, plain.stdout)
    assert cli("classify", "J48", "-t", "weather.arff", "--split", "most").code == 2
