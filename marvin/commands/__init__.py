"""One module for each subcommand of `marvin`."""
