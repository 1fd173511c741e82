"""One module for each subcommand of `xuhogg`."""
