"""The `wsd_gcn` component."""
