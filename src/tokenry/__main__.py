"""`python -m tokenry` is the command."""

from tokenry.cli import main

if __name__ == "__main__":
    main(prog_name="tokenry")
