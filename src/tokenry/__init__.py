"""Turn text into tokens and back, with the ids of the reference libraries."""
