"""The subcommands of `thumbnote`."""
