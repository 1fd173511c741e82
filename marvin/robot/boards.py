"""Two servo controllers, byte by byte: an Arduino running StandardFirmata, and a Pololu Maestro.

In both protocols a byte with its top bit set begins a command, and the others are its data.
"""

import time

from labkit.errors import InputError
from marvin.robot.mount import LONGEST, SHORTEST
from marvin.robot.port import Port


def seven_bits(value: int) -> tuple[int, int]:
    """A 14-bit number as two data bytes, the low one first."""
    return value & 0x7F, value >> 7


class Firmata:
    """Speaks to the sketch StandardFirmata. The board reports its inputs when they change."""

    PINS = (9, 10)  # the usual ones for pan and tilt
    DIGITAL, REPORT, ANALOG, PIN_MODE, VERSION = 0x90, 0xD0, 0xE0, 0xF4, 0xF9
    BEGIN, END, LONG_ANALOG, SERVO, GREETING = 0xF0, 0xF7, 0x6F, 0x70, 0x79
    INPUT, PULL_UP = 0x00, 0x0B

    def __init__(self, port: Port) -> None:
        self.port = port
        self.message: list[int] = []  # the start of the message now arriving
        self.version: tuple[int, int] | None = None
        self.servos: set[int] = set()  # the pins that are set up as such
        self.levels: dict[int, int] = {}  # the latest report from each bank of eight pins
        port.wait_for(self.answers, "is StandardFirmata uploaded, and is this the Arduino's port?")

    def answers(self) -> bool:
        self.port.write(self.VERSION)
        time.sleep(0.1)
        self.listen()
        return self.version is not None

    def pulse(self, pin: int, microseconds: float) -> None:
        # Narrower limits than these overflow in the firmware, so the mount does the clamping.
        limits = (*seven_bits(SHORTEST), *seven_bits(LONGEST))
        setup = () if pin in self.servos else (self.BEGIN, self.SERVO, pin, *limits, self.END)
        value = seven_bits(round(microseconds))
        if pin < 16:
            self.port.write(*setup, self.ANALOG + pin, *value)
        else:
            self.port.write(*setup, self.BEGIN, self.LONG_ANALOG, pin, *value, self.END)
        self.servos.add(pin)

    def is_high(self, pin: int) -> bool:
        bank, bit = divmod(pin, 8)

        def reports() -> bool:
            # Asked for a pull-up, firmware 2.4 refuses, and reports the pin as low ever after.
            mode = self.PULL_UP if self.version and self.version >= (2, 5) else self.INPUT
            self.port.write(self.PIN_MODE, pin, mode, self.REPORT + bank, 1)
            time.sleep(0.1)
            self.listen()
            return bank in self.levels

        if bank not in self.levels:
            self.port.wait_for(reports, f"does this Arduino have a pin {pin}?")
        return bool(self.levels[bank] >> bit & 1)

    def listen(self) -> None:
        """Take in what the board has sent. All that matters is in a message's first 3 bytes."""
        for byte in self.port.read_waiting():
            if byte & 0x80:
                self.message = [byte]
            elif self.message:
                self.message.append(byte)
            if len(self.message) == 3:
                self.handle(*self.message)
                self.message = []

    def handle(self, command: int, low: int, high: int) -> None:
        if command == self.VERSION and low == 2:
            self.version = low, high
        elif command & 0xF0 == self.DIGITAL:
            self.levels[command & 0x0F] = low | high << 7
        elif (command, low) == (self.BEGIN, self.GREETING):  # it has restarted, and forgotten all
            self.servos.clear()
            self.levels.clear()


class Maestro:
    """Speaks Pololu's compact protocol. The board says nothing unless it is asked."""

    PINS = (0, 1)
    SET_TARGET, GET_POSITION, GET_ERRORS = 0x84, 0x90, 0xA1

    def __init__(self, port: Port) -> None:
        self.port = port
        port.wait_for(
            lambda: self.ask(self.GET_ERRORS) is not None,
            "is the Maestro's serial mode USB Dual Port, and is this its Command Port?",
        )
        time.sleep(0.1)  # for the replies to earlier tries, which `ask` will throw away

    def ask(self, *command: int) -> int | None:
        self.listen()
        self.port.write(*command)
        reply = self.port.read(2)
        return int.from_bytes(reply, "little") if len(reply) == 2 else None  # full 8-bit bytes

    def pulse(self, pin: int, microseconds: float) -> None:
        self.port.write(self.SET_TARGET, pin, *seven_bits(round(4 * microseconds)))

    def is_high(self, pin: int) -> bool:
        value = self.ask(self.GET_POSITION, pin)
        if value is None:
            raise InputError(f"{self.port.name}: no reply about channel {pin}; does it exist?")
        if value > 1023:  # a pulse width, not a voltage
            raise InputError(f"{self.port.name}: make channel {pin} an input in Control Center")
        return value >= 512

    def listen(self) -> None:
        """Replies have no header, so one stray byte would shift all later ones: drop it."""
        self.port.read_waiting()


BOARDS: dict[str, type[Firmata] | type[Maestro]] = {"firmata": Firmata, "maestro": Maestro}
