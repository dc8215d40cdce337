"""Support vector machines by sequential minimal optimisation, step for step as in Weka."""
