"""Finding skin: by pixels, by clusters, and by boosted trees that see context."""
