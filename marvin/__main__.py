"""The `marvin` command. Each subcommand is a module in `marvin/commands`."""

from collections.abc import Sequence

from labkit.command import dispatch

COMMANDS = {
    "demo": "teach a simulated robot to follow a head and draw the paper's figures",
    "track": "follow a head through a video",
    "live": "teach by clicking, on a camera, a video or the simulator",
    "servo": "move the mount, or list the serial ports",
    "gradcheck": "check every derivative against numerical ones",
}


def main(argv: Sequence[str] | None = None) -> int:
    return dispatch("marvin", COMMANDS, argv)


if __name__ == "__main__":
    raise SystemExit(main())
