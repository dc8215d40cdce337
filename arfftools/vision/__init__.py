"""Images: loading, features, skin, segmentation and faces."""
