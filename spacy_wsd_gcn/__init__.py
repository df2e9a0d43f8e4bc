"""Chinese word sense disambiguation for spaCy."""
