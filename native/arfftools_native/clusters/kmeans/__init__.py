"""k-means: one iteration, serving Weka's SimpleKMeans and colour segmentation alike."""
