"""The `labkit` command. Each subcommand is a module in `labkit/commands`."""

from collections.abc import Sequence

from labkit.command import dispatch

COMMANDS = {
    "notebooks": "copy the chapters into a folder of your own",
    "assign": "make an assignment for each student on a roster",
    "grade": "grade the submissions and write feedback",
}


def main(argv: Sequence[str] | None = None) -> int:
    return dispatch("labkit", COMMANDS, argv)


if __name__ == "__main__":
    raise SystemExit(main())
