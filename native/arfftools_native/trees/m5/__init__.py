"""M5 model trees (Quinlan, 1992; Wang and Witten, 1997), as Weka's M5P builds them."""
