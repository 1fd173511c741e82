from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from labkit import tables
from labkit.errors import InputError
from labkit.tables import read_rows


def cells(tmp_path, text, **options):
    (tmp_path / "t.csv").write_bytes(text.encode())
    return [row.cells for row in read_rows(tmp_path / "t.csv", **options)]


@pytest.mark.parametrize("mark", [",", ", ", ";", "\t", " ", "   "])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_any_separator_and_line_ending(tmp_path, mark, end):
    text = f"\ufeff1{mark}2{end}{end}{mark}{end}3{mark}4"
    assert cells(tmp_path, text) == [["1", "2"], ["3", "4"]]


def test_commas_inside_cells(tmp_path):
    assert cells(tmp_path, "1,5;2,5\n") == [["1,5", "2,5"]]
    assert cells(tmp_path, 'a,"b; c, d"\n') == [["a", "b; c, d"]]


def test_one_column_of_words(tmp_path):
    assert cells(tmp_path, "student id\nab 12\n", spaces=False) == [["student id"], ["ab 12"]]


def test_too_many_rows(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "MAX_ROWS", 2)
    with pytest.raises(InputError, match="has 3 lines; the limit is 2"):
        cells(tmp_path, "1\n2\n3\n")


@given(st.binary() | st.text(',;" \t\n\r\0a1').map(str.encode))
def test_arbitrary_bytes_give_rows_or_a_clear_error(tmp_path_factory, junk):
    path = tmp_path_factory.getbasetemp() / "junk.csv"
    path.write_bytes(junk)
    with suppress(InputError):
        assert all(any(row.cells) for row in read_rows(path))
