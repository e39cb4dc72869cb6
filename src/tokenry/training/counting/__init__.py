"""From text to the counts of its pieces, which is all that most trainers need of it."""
