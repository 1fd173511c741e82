"""A class list, as a spreadsheet or a learning platform saves it."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from labkit.errors import InputError
from labkit.tables import Row, read_rows

MAX_STUDENTS = 10_000
MAX_FILE_NAME = 120
# Headings without case or punctuation. Of several id columns, the earliest here is used.
ID_HEADINGS = (
    *("studentid", "id", "studentnumber", "studentno", "idnumber", "sisuserid", "userid", "sid"),
    *("username", "login", "netid", "email", "emailaddress"),
)
NAME_HEADINGS = ("firstname", "givenname", "lastname", "surname", "familyname")
FULL_NAME_HEADINGS = ("name", "names", "fullname", "studentname", "student", "students")


@dataclass(frozen=True)
class Student:
    id: str
    name: str = ""

    @property
    def file_name(self) -> str:
        """The id as a name that is safe on every file system: `a/b` becomes `a%2Fb`."""
        name = quote(self.id, safe="@")
        if re.match(r"[.-]|(con|prn|aux|nul|com\d|lpt\d)(\.|$)", name, re.IGNORECASE):
            name = f"%{ord(name[0]):02X}{name[1:]}"
        return re.sub(r"\.$", "%2E", name)


def read_roster(path: Path | str) -> list[Student]:
    """The students in a table with an id column, or in a plain list of ids."""
    rows = read_rows(path, spaces=False)
    for start, row in enumerate(rows):
        headings = [_heading(cell) for cell in row.cells]
        if known := [heading for heading in ID_HEADINGS if heading in headings]:
            return distinct(_table(path, rows[start:], headings, known[0]), str(path))
    if rows and _heading(rows[0].cells[0]) in FULL_NAME_HEADINGS:
        rows = rows[1:]
    for row in rows:
        if len(" ".join(row.cells).split()) > 1:
            raise InputError(f'{path}, line {row.line}: cannot tell the id; head its column "id"')
    return distinct([Student("".join(row.cells)) for row in rows], str(path))


def _heading(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell).casefold()


def _table(path: Path | str, rows: list[Row], headings: list[str], key: str) -> list[Student]:
    if headings.count(key) > 1:
        raise InputError(f"{path}, line {rows[0].line}: two columns of ids have the same heading")
    parts = [heading for heading in NAME_HEADINGS if heading in headings]
    parts = parts or [heading for heading in FULL_NAME_HEADINGS if heading in headings][:1]
    students = []
    for row in rows[1:]:
        # Long tables repeat their header, and Canvas adds a row of marks under it.
        if row.cells == rows[0].cells or row.cells[0] == "Points Possible":
            continue
        cells = dict(zip(headings, row.cells))
        lone_remark = len(headings) > 1 and not any(row.cells[1:]) and " " in row.cells[0]
        if not cells.get(key) or lone_remark or _heading(cells[key]) == "total":
            raise InputError(f"{path}, line {row.line}: no student id; add it or delete the row")
        name = " ".join(cells.get(part, "") for part in parts)
        students.append(Student(cells[key], " ".join(name.split())))
    return students


def distinct(students: Iterable[Student], source: str) -> list[Student]:
    """The students, once their ids are known to be usable and to differ by more than case."""
    found: dict[str, Student] = {}
    for student in students:
        text = unicodedata.normalize("NFC", student.id).strip()
        if not text.isprintable() or not any(map(str.isalnum, text)):
            raise InputError(f"{source}: {text[:40]!r} is not an id; correct or delete it")
        if len(Student(text).file_name) > MAX_FILE_NAME:
            raise InputError(f"{source}: the id {text[:40]}... is too long")
        if re.fullmatch(r"\d[.,]\d+E\+\d+|\d+[.,]0+|\d{1,3}([,. ]\d{3})+", text, re.IGNORECASE):
            raise InputError(f"{source}: the id {text} was saved as a number; format ids as text")
        if text.casefold() in found:
            raise InputError(f"{source}: the id {text} appears twice")
        found[text.casefold()] = Student(text, student.name)
    if not 0 < len(found) <= MAX_STUDENTS:
        raise InputError(f"{source}: has {len(found)} students; give 1 to {MAX_STUDENTS:,}")
    return list(found.values())
