"""Decision trees: one flat form, its predictors, and the learners that grow it."""
