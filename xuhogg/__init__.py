"""Xu & Hogg's pedestrian tracker: silhouettes, splines, eigenshapes and recurrent nets."""
