"""`arfftools extract centroids`."""

from arfftools.cli import options, skin_options
from arfftools.cli.output import say
from arfftools.core.plurals import counted


def command(
    images: options.Images,
    masks: options.Masks,
    output: options.OutputFile,
    k: skin_options.Clusters = 8,
    space: skin_options.Space = "lab",
    seed: options.Seed = 1,
) -> None:
    """Cluster each photo and write a row per cluster: its mean r and g, and C (1 if most of it is skin).

    Comments in an ARFF file's header say which rows come from which photo.

    Example: arfftools extract centroids photos --masks masks -o train.arff
    """
    from arfftools.formats.files import write
    from arfftools.vision.centroid_features import extract_centroids

    table = extract_centroids(images, masks, k=k, space=space, seed=seed).table
    write(table, output)
    skin = int(table.class_values().sum())
    say(f"Wrote {counted(len(table), 'cluster')}, {skin:,} of them skin, to {output}")
