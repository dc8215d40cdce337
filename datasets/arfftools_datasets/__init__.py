"""The demo's photos and the trained default models, each with its origin."""
