"""The best method: a network's guess, refined by boosted trees that see surroundings and faces."""
