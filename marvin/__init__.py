"""Lee & Seung's head tracker: a small convolutional net that learns while it watches."""
