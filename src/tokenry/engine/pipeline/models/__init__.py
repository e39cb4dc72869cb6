"""The last step of the pipeline, which turns each piece into ids."""
