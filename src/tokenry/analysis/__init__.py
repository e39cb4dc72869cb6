"""What a tokenizer does to a text: statistics, comparisons, a choice, and Unicode inspection.

The calls are in `statistics`, `comparison`, `choice`, `datasheets`, `inspection` and `auditing`.
Each returns a `Report`, which prints as tables and gives JSON or a page of HTML.
"""
