"""What several formats do with a large vocabulary: scan it from JSON, and order its merges."""
