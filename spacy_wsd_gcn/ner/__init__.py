"""The `lgn_ner` component."""
