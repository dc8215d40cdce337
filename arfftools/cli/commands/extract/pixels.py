"""`arfftools extract pixels`."""

from arfftools.cli import options, skin_options
from arfftools.cli.output import say


def command(
    images: options.Images,
    masks: options.Masks,
    output: options.OutputFile,
    skin: skin_options.SkinPixels = 50_000,
    other: skin_options.OtherPixels = 50_000,
    features: skin_options.Features = None,
    edge_threshold: skin_options.EdgeThreshold = 100.0,
    seed: options.Seed = 1,
) -> None:
    """Draw skin and other pixels from photos, as rows of R,G,B,r,g,b,H,S,V,T and the class C (1 = skin).

    Example: arfftools extract pixels photos --masks masks -o train.arff
    """
    from arfftools.formats.files import write
    from arfftools.vision.pixel_samples import extract_pixels

    table = extract_pixels(
        images, masks, skin=skin, other=other, features=features, edge_threshold=edge_threshold, seed=seed
    )
    write(table, output)
    say(f"Wrote {len(table):,} pixels, {int(table.class_values().sum()):,} of them skin, to {output}")
