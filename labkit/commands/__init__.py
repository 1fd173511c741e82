"""One module for each subcommand of `labkit`."""
