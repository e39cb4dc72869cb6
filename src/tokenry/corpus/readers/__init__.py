"""Turning a file's bytes into documents, with a reader for each format.

`recognition` is the way in. It gets blocks of UTF-8 from `slices`, has `signatures` refuse a file
of another type, and hands the blocks to `plain`, `json_records` or `tables`. `parquet` reads its
file itself. `records` holds what the readers share, and `dividing` their compiled loops. `chats`
and `chat_columns` make a document of a record that is a chat.

A new format needs a reader, a line in `recognition`, its name in `options.InputFormat`, and its
extensions in `sources.naming`.
"""
