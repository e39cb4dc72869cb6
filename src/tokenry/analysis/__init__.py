"""What a tokenizer does to a text: statistics, comparisons, a choice, and Unicode inspection.

Each call returns a `Report`, which prints as tables and gives JSON or a page of HTML.
"""
