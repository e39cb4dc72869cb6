"""One module for each command, which holds a Click command of the same name.

To add a command, write its module here and give it a line in `tokenry.cli.COMMANDS`.
"""
