"""The settings that transformers keeps beside a tokenizer, and how they change its spec.

`reading` reads them. They may then change the spec's `steps`, `added_tokens`, `templates` and
`config`. Which of them apply depends on the model's class: see `model_types` and `families`.
"""
