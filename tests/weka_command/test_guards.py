"""What `weka` adds to Java: short names, clear errors, and care for files."""

import shlex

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
        ("StringToWordVector -i weather.arff -dictionary weather.arff", "overwrite an input"),
        ("AddCluster -i weather.arff -serialized houses.arff -o houses.arff", "overwrite an input"),
        (f"{LMT} -t weather.arff -classifications 'CSV -file weather.arff'", "overwrite an input"),
        (f"{LMT} -t weather.arff -classifications 'CSV -file out' -d out", "two outputs"),
        (
            "FilteredClassifier -t weather.arff "
            "-F 'MultiFilter -F \"StringToWordVector -dictionary weather.arff\"'",
            "overwrite an input",
        ),
        (f"{LMT} -t .", "this is a folder"),
        (f"{LMT} -t weather.arff -d .", "this is a folder"),
    ],
)
def test_a_failure_is_a_short_error_and_changes_no_file(line, said, cli, folder):
    before = {path.name: path.read_bytes() for path in folder.iterdir()}
    outcome = cli("weka", *shlex.split(line))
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


def test_a_file_that_an_option_names_is_written_unless_it_is_an_input(cli, folder):
    arfftools.write(arfftools.sample("reviews"), "reviews.arff")
    before = (folder / "reviews.arff").read_bytes()
    for name, code in [("words.txt", 0), ("words.txt", 0), ("reviews.arff", 2)]:
        scheme = f"StringToWordVector -dictionary {name}"
        assert cli("filter", scheme, "-i", "reviews.arff", "-o", "out.arff").code == code
    assert (folder / "reviews.arff").read_bytes() == before
    assert (folder / "words.txt").read_text().startswith("@@@numDocs")
    fixed = "FixedDictionaryStringToWordVector -dictionary words.txt -i reviews.arff -o"
    assert [cli("weka", f"{fixed} {name}").code for name in ("out.arff", "words.txt")] == [0, 2]


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("Apriori -t houses.arff", "into labels with the filter NumericToNominal"),
        ("J48 -t odd.arff", "drop such attributes with the filter Remove (or convert"),
        ("J48 -t houses.arff", "no --nominal: give that to `arfftools convert"),
        ("J48 -t broken.arff", "no --repair: give that to `arfftools convert"),
        ("StringToWordVector -i weather.arff", "no --string: give that to `arfftools convert"),
        ("InfoGainAttributeEval -i weather.arff -s BestFirst", "leave out -s,"),
        ("CfsSubsetEval -i weather.arff -s Ranker", "search for a subset with -s BestFirst"),
    ],
)
def test_hints_and_notes_name_wekas_options_or_the_command_that_has_ours(line, advice, cli, folder):
    header = '@relation r\n@attribute "Ann\'s name" string\n@attribute b string\n@attribute c {x,y}\n@data\n'
    (folder / "odd.arff").write_text(header + "a,b,x\n" * 10)
    (folder / "broken.arff").write_text(header + "a,b,z\n")
    said = cli("weka", *line.split()).stderr
    assert advice in said
    assert "--" not in said or "arfftools convert" in advice
