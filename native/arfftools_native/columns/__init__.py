"""Statistics, cuts and maps of a table's columns, for filters and learners alike."""
