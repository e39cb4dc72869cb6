"""The plain pipeline, which defines the ids: a spec lowered to steps, and then a model."""
