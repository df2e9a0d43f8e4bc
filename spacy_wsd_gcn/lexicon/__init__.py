"""Words: the sense inventory, segmentation, scripts and semantic classes."""
