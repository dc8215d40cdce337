"""What a scheme is: its declaration, its options, the one registry, and the one choice of engine."""
