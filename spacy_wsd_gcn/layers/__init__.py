"""Torch layers and Thinc glue that belong to no one task."""
