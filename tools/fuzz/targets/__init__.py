"""One module for each parser to fuzz."""
