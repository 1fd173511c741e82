"""Turn the mount to an angle and read the infrared detector, or, with no --port, list the
serial ports. 0° is the centre; positive is to the camera's right, and down."""

import argparse
import time
from contextlib import ExitStack, closing

from labkit.command import natural, print_table
from labkit.errors import InputError
from marvin.robot.boards import BOARDS
from marvin.robot.mount import Axis, Detector, Mount
from marvin.robot.port import Port


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--pan", type=float, metavar="DEG", help="default 0")
    parser.add_argument("--tilt", type=float, metavar="DEG", help="default 0")
    add_mount_arguments(parser)


def add_mount_arguments(parser: argparse.ArgumentParser) -> None:
    """The options that describe a mount, which `marvin live` shares."""
    add = parser.add_argument_group("the mount").add_argument
    add("--port", help="a serial port, such as /dev/ttyACM0 or COM3")
    add("--board", choices=BOARDS, default="firmata", help="default firmata")
    for name, pins, limit in [("pan", "9, or 0", 45), ("tilt", "10, or 1", 30)]:
        add(f"--{name}-pin", type=pin, metavar="N", help=f"default {pins} on a Maestro")
        add(f"--{name}-centre", type=float, default=Axis.centre, metavar="US",
            help="the pulse at 0°, in µs (default %(default)g)")  # fmt: skip
        add(f"--{name}-scale", type=float, default=Axis.scale, metavar="US",
            help="µs per degree; negative reverses (default %(default)g)")  # fmt: skip
        add(f"--{name}-limits", type=float, nargs=2, default=(-limit, limit),
            metavar=("LOW", "HIGH"), help=f"in degrees (default -{limit} {limit})")  # fmt: skip
    add("--infrared", action="store_true", help="use the infrared detector")
    add("--infrared-pin", type=pin, default=2, metavar="N", help="default 2")
    add("--active-high", action="store_true", help="the detector's pin goes high when it fires")


def pin(text: str) -> int:
    if natural(text) > 127:  # it must fit in one data byte
        raise argparse.ArgumentTypeError(f"no board has a pin {text}")
    return int(text)


def open_mount(args: argparse.Namespace, stack: ExitStack) -> Mount:
    """The mount that the options describe. Its port closes with `stack`."""
    board, options, axes = BOARDS[args.board], vars(args), []
    for name, usual_pin in zip(("pan", "tilt"), board.PINS):
        number = usual_pin if options[f"{name}_pin"] is None else options[f"{name}_pin"]
        centre, scale = options[f"{name}_centre"], options[f"{name}_scale"]
        axes.append(Axis(number, centre, scale, *options[f"{name}_limits"]))
    detector = Detector(args.infrared_pin, args.active_high) if args.infrared else None
    port = stack.enter_context(closing(Port(args.port)))
    return Mount(board(port), axes[0], axes[1], detector)


def run(args: argparse.Namespace) -> None:
    if args.port is None:
        if args.pan is not None or args.tilt is not None:
            raise InputError("give --port to move the mount (`marvin servo` alone lists ports)")
        list_ports()
        return
    asked = (args.pan or 0.0, args.tilt or 0.0)
    with ExitStack() as stack:
        mount = open_mount(args, stack)
        mount.move(asked)
        time.sleep(0.5)  # from anywhere to anywhere; some boards reset when the port closes
        firing = mount.sees_beacon()
    for name, axis, wanted, sent in zip(("pan", "tilt"), mount.axes, asked, mount.pose):
        note = "" if sent == wanted else f" (the limit; {wanted:g}° is past it)"
        print(f"{name} {sent:g}°{note}: {axis.pulse(sent):.0f} µs on pin {axis.pin}")
    if mount.detector:
        print(f"infrared: {'beacon ahead' if firing else 'nothing'} on pin {mount.detector.pin}")


def list_ports() -> None:
    from serial.tools.list_ports import comports

    ports = [(port.device, port.description, port.hwid) for port in sorted(comports())]
    if ports:
        print_table(("port", "description", "hardware"), ports)
    else:
        print("no serial ports found: is the board plugged in, with a cable that carries data?")
