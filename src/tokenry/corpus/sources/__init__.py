"""Finding the files that a source stands for, and opening them.

`resolving` is the way in. It asks `listing` for the files of each folder, glob or URL, and
`selection` for those among them that are data. `naming` reads a file's extensions, and `identity`
notices when a file has changed. `opening` gives a file's bytes, with `web` for HTTP.
"""
