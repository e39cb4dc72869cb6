"""The jobs, by the part of Tokenry that they time."""
