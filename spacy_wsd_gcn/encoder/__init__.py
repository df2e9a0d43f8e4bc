"""The transformer: windows, adapters, caching and the 8-bit runtime."""
