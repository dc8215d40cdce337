"""Association rules, by the names of Weka's associators, on either engine."""
