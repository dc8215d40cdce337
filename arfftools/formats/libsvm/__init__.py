"""LIBSVM files: on each line the class, then index:value for the other attributes that are not zero."""
