"""The one learned part: a classifier that says whether a word or a sentence ends at a place."""
