"""Time Tokenry beside its peers, and check every result. docs/benchmarks.md has the method."""
