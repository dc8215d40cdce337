"""Make skin.model from the public data in ARFFTOOLS_DATA."""

import os
import sys
from pathlib import Path

from arfftools.vision.skin.boosted.training import train_boosted
from benchmarks.skin_split import training

MISALIGNED = "sdwstage25kaward"  # Its mask lies half a head to one side of the people.

if __name__ == "__main__":
    side = training(Path(os.environ["ARFFTOOLS_DATA"]))
    people = [photo for photo in side.people if photo.photo.stem != MISALIGNED]
    train_boosted([*people, *side.hands], side.scenes).save(sys.argv[1])
