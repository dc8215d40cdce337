"""The demo's photos and masks. Their origins and terms are in demo/README.md."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class DemoPhotos:
    """Folders of photos and their masks: left parts to train on, right parts to test on, whole portraits."""

    train: Path
    train_masks: Path
    test: Path
    test_masks: Path
    portraits: Path
    portrait_masks: Path

    @property
    def portrait(self) -> Path:
        """One whole photo with one face."""
        return self.portraits / "astronaut.jpg"


def demo_photos() -> DemoPhotos:
    """Where the installed package keeps them."""
    names = ("train", "train_masks", "test", "test_masks", "portraits", "portrait_masks")
    return DemoPhotos(*(Path(__file__).with_name("demo") / name for name in names))
