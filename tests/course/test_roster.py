from contextlib import suppress
from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from labkit.course.classroom.roster import Student, read_roster
from labkit.errors import InputError

CLASS = [Student("007", "Student One"), Student("é2", "Élève Two")]


def read(folder, text):
    path = folder / "class.csv"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_roster(path)


@pytest.mark.parametrize(
    "text",
    [
        "id,name\n007,Student One\né2,Élève Two",
        "\ufeffVision 101;\r\n;\r\nNAME;Student ID\r\nStudent One;007\r\n;\r\nÉlève Two;é2\r\n",
        "Last name\tFirst name\tEmail\tID number\nOne\tStudent\ta@b\t007\nTwo\tÉlève\tz@b\té2\n",
        'Student,ID,Section\n"  Points Possible",,\nStudent One,007,A\nÉlève Two,é2,A\n',
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(tmp_path, text):
    assert read(tmp_path, text) == CLASS


@pytest.mark.parametrize("header", ["", "Students\n", "Class of 2027\n\nusername\n"])
def test_a_plain_list_of_ids(tmp_path, header):
    assert read(tmp_path, f"{header}007\n\né2\n") == [Student("007"), Student("é2")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id\ns1\nS1", "appears twice"),
        ("id,name\n,One", "line 2: no student id"),
        ("id,name\ns1,One\nTotal,1", "line 3: no student id"),
        ("s1,Student One", "head its column"),
        ("id,name\n1.23457E+11,One", "saved as a number"),
        ("id,name\n", "has 0 students"),
        ("id\n" + "x" * 200, "too long"),
    ],
)
def test_an_unclear_roster_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"class.csv.*{cause}"):
        read(tmp_path, text)


@given(st.sampled_from([b"", b"id,name\n"]), st.binary() | st.text().map(str.encode))
def test_any_bytes_give_students_or_a_clear_error(tmp_path_factory, header, body):
    with suppress(InputError):
        assert all(student.id for student in read(tmp_path_factory.getbasetemp(), header + body))


@given(st.sampled_from(["..", "../x", "a\\b", "CON", "-f", "*", "a."]) | st.text(min_size=1))
def test_a_file_name_is_safe_and_no_other_id_has_it(text):
    name = Student(text).file_name
    assert unquote(name) == text
    assert not set(name) & set('/\\:*?"<>|[] ') and name[0] not in ".-" and name[-1] != "."
    assert name.upper() != "CON"
