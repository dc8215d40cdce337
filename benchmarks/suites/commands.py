"""Every command as a whole process. They run in this order from a fresh install, so a first run compiles what
the commands above it have not. Peak memory leaves out Weka's worker.

`pixels` is 100,000 x 11 skin pixels. The studies and `skin train` are timed once on the public data in full,
including what they have to compile.
"""

import shlex
import sys
from collections.abc import Iterator
from contextlib import chdir

from benchmarks.harness import Bench, CommandCost, Figure, cli_cost, process_cost

_COMMANDS = """
info iris.arff
classify J48 -t iris.arff -x 10
compare J48 NaiveBayes -t iris.arff
extract pixels skin/train/images --masks skin/train/masks -o pixels.arff
info pixels.arff
validate pixels.arff
convert pixels.arff pixels.csv
convert pixels.csv copy.arff
diff pixels.arff copy.arff
split pixels.arff a.arff b.arff
merge a.arff b.arff -o copy.arff
filter Normalize -i pixels.arff -o copy.arff
rank -t pixels.arff
select CfsSubsetEval -t pixels.arff
info pixels.arff --report data.html
weka weka.filters.unsupervised.attribute.Normalize -i pixels.arff -o copy.arff
classify J48 -t pixels.arff -x 10 -d tree.model --report run.json
classify NaiveBayes -t pixels.arff -x 10
predict -l tree.model pixels.arff -o copy.arff
report run.json -o run.pdf
export -l tree.model -o tree.svg
cluster "SimpleKMeans -N 8" -t pixels.arff
experiment J48 NaiveBayes -t iris.arff --runs 10
segment photo.jpg -o out
extract centroids skin/train/images --masks skin/train/masks -o copy.arff
skin detect photo.jpg -o out
skin evaluate skin/test/images --masks skin/test/masks
faces detect photo.jpg
faces evaluate faces/fddb
extract hog faces/orl --negatives scenes -o copy.arff
faces enroll faces/orl -d users.model --replace
faces recognize faces/orl/s1/1.pgm -l users.model
faces verify faces/orl/s1/1.pgm s1 -l users.model
faces eigen faces/orl --size 25 -d space.model
faces find photo.jpg -l space.model
faces color faces/class_photos/smiling_cropped
faces morph faces/orl/s1/1.pgm faces/orl/s2/1.pgm -l space.model --at 0.5 -o half.png
extract eigenfaces faces/orl --first 5 -o a.arff --test-out b.arff
doctor
demo -o out
"""
_SKIN = "skin/train/images --masks skin/train/masks"
_SKIN_TEST = "-T skin/test/images --test-masks skin/test/masks"
_LONG_COMMANDS = {
    "study segmentation": "scenes --report study.pdf",
    "study skin-pixels": f"{_SKIN} {_SKIN_TEST} --report study.pdf",
    "study skin-clusters": f"{_SKIN} {_SKIN_TEST} --report study.pdf",
    "study recognition": "faces/orl --first 5 --report study.pdf",
    "skin train": f"{_SKIN} -d skin.model",
}


def run(bench: Bench) -> Iterator[CommandCost | Figure]:
    floor = min(process_cost(sys.executable, "-c", "import numpy, typer").seconds for _ in range(7))
    ours = min(cli_cost("--help").seconds for _ in range(7))
    yield Figure("`--help`", ours / floor, "times importing numpy and typer", at_most=2)
    photo = min((bench.data / "skin/test/images").iterdir())
    inputs = {"iris.arff": bench.data / "arff/real/weka/iris.arff", "photo.jpg": photo}
    with chdir(bench.scratch):
        for name, target in (
            inputs | {name: bench.data / name for name in ("skin", "faces", "scenes")}
        ).items():
            (bench.scratch / name).symlink_to(target)
        cache = {"NUMBA_CACHE_DIR": str(bench.scratch / "kernels")}
        for command in _COMMANDS.strip().splitlines():
            first, warm = (cli_cost(*shlex.split(command), env=cache) for _ in range(2))
            yield CommandCost(f"`{command}`", first, warm)
        for command, arguments in _LONG_COMMANDS.items():
            yield Figure(f"`{command}`", cli_cost(*command.split(), *arguments.split()).seconds, "s")
