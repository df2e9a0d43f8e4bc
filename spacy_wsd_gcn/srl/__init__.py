"""The `srl_gcn` component."""
