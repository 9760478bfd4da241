"""`python -m api` is the `thumbnote` command in a checkout."""

from api.cli.main import main

if __name__ == "__main__":
    main()
