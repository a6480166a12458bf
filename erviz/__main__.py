"""`python -m erviz` is the `erviz` command."""

from erviz.cli.main import main

if __name__ == "__main__":
    main()
