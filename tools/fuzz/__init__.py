"""Fuzzes our parsers with atheris: `python -m tools.fuzz TARGET --seconds N`.

Each module in `targets` is a target, which has:

- `seeds(folder)`, which yields a few small, valid inputs as `bytes`;
- `run(data, folder)`, which reads one input. Any exception but a `TokenryError` is a finding;
- if it likes, `WORDS`, byte strings for the fuzzer to insert;
- if it likes, `mutate(data, random)`, which makes half of the mutations, such as `mutate_json`.

`folder` is an empty `Path` for the files of that one call.
"""
