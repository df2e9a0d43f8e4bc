"""From a description to the word."""
