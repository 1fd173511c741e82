"""The `xuhogg` command. Each subcommand is a module in `xuhogg/commands`."""

from collections.abc import Sequence

from labkit.command import dispatch

COMMANDS = {
    "demo": "run the whole paper on a synthetic walker and draw its figures",
    "segment": "find the silhouettes in a video",
    "train": "learn shapes and motion from walks",
    "states": "print the state of each frame of a walk",
    "predict": "print the forecast for each frame of a walk",
    "evaluate": "compare a model's forecasts with the baselines",
    "track": "follow everyone in a video",
    "train-detector": "train the people detector again, on drawn scenes",
    "gradcheck": "check every derivative against numerical ones",
}


def main(argv: Sequence[str] | None = None) -> int:
    return dispatch("xuhogg", COMMANDS, argv)


if __name__ == "__main__":
    raise SystemExit(main())
