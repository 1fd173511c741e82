import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labkit.errors import InputError
from marvin.boxes import read_boxes

A, B, GONE = [10, 20.5, 30, 40], [11, 21, 31, 41], [np.nan] * 4


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("boxes") / "truth.csv"

    def read(text, frames=None):
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_boxes(path, frames)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "10,20.5,30,40\n11,21,31,41",
        "10\t20.5\t30\t40\n11\t21\t31\t41\n",
        "  10  20.5 30 40\n11 21 31 41\n",
        "10;20,5;30;40\n11;21;31;41\n",
        "\ufeffframe,x,y,w,h\r\n0,10,20.5,30,40\r\n1,11,21,31,41\r\n",
        "0,10,20.5,30,40\n1,11,21,31,41\n",
        "frame,x,y,w,h\n2,11,21,31,41\n1,10,20.5,30,40\n",  # counted from 1, and out of order
        "My clip,,,,\n,,,,\n,X,Y,W,H\n,10,20.5,30,40\n,,,,\n,11,21,31,41\n\n",
        "My clip\n10,20.5,30,40,,\n# a comment\n11,21,31,41,,\n",
        "note,Height (px),Width (px),Top,Left\nhat,40,30,20.5,10\n,41,31,21,11\n",
        "# x y w h\n1.0e+01 2.05e+01 30 40\n11 21 31 41\n",
        '"x","y","w","h"\n"10","20,5","30","40"\n"11","21","31","41"\n',
        "\n\n10,20.5,30,40\n\n11,21,31,41\n\n",
    ],
)
def test_every_way_of_saving_gives_the_same_boxes(read, text):
    np.testing.assert_array_equal(read(text, frames=2), [A, B])


def test_a_single_row(read):
    np.testing.assert_array_equal(read("11,21,31,41"), [B])


@pytest.mark.parametrize(
    "mark", ["NaN,NaN,NaN,NaN", "0,0,0,0", "-1,-1,-1,-1", ",,,", "", "-,-,-,-"]
)
@pytest.mark.parametrize("header", ["", "x,y,w,h\n"])
def test_marks_for_an_absent_head(read, mark, header):
    text = f"{header}{mark}\n10,20.5,30,40\n{mark}\n11,21,31,41\n{mark}\n"
    np.testing.assert_array_equal(read(text, frames=5), [GONE, A, GONE, B, GONE])


def test_numbered_frames_may_be_blank_or_left_out(read):
    text = "frame,x,y,w,h\n0,10,20.5,30,40\n2,11,21,31,41\n3,,,,\n"
    np.testing.assert_array_equal(read(text), [A, GONE, B, GONE])


def test_otb_counts_pixels_from_1(tmp_path):
    (tmp_path / "groundtruth_rect.txt").write_text("12,22,31,41\n0,0,0,0\n")
    for path in (tmp_path, tmp_path / "groundtruth_rect.txt"):
        np.testing.assert_array_equal(read_boxes(path), [B, GONE])


@pytest.mark.parametrize(
    "text, cause",
    [
        ("1,2,3\n", "3 columns"),
        ("1,2,3,4,5,6,7,8\n", "8 columns"),
        ("x,y,w,h\n", "no boxes"),
        ("x1,y1,x2,y2\n1,2,3,4\n", "line 1: .*header"),
        ("x,y,w,h,x\n1,2,3,4,5\n", "two columns"),
        ("x,y,w,h\n1,2,5,3,4\n", "line 2: has more cells"),
        ("1,2,3,4\n1,two,3,4\n", "line 2: 'two' is not a number"),
        ("1,2,3,4\n1,inf,3,4\n", "line 2: 'inf' is not a number"),
        ("1,2,3,4\n1,2,3\n", "line 2: .* missing"),
        ("1,2,-3,4\n", "above 0"),
        ("1,024;2;3;4\n", "two ways"),
        ("1.024;2,5;3;4\n", "two ways"),
        ("0,1,2,3,4\n0,1,2,3,4\n", "second box for frame 0"),
        ("0.5,1,2,3,4\n", "no frame number"),
        ("1e12,1,2,3,4\n", "no frame number"),
        ("0,0,0,0\n", "absent on every frame"),
    ],
)
def test_a_wrong_file_is_named_with_its_cause(read, text, cause):
    with pytest.raises(InputError, match=f"truth.csv.*{cause}"):
        read(text)


cells = st.sampled_from(["", "0", "1", "2", "-1", "2,5", "1e99", "nan", "x", "frame", "#", '"'])
tables = st.builds(
    lambda header, rows, mark: (header + "\n".join(map(mark.join, rows))).encode(),
    st.sampled_from(["", "x,y,w,h\n", "frame;x;y;w;h\n"]),
    st.lists(st.lists(cells, min_size=3, max_size=5), max_size=4),
    st.sampled_from(",; \t"),
)


@settings(max_examples=300)
@given(st.binary(max_size=60) | st.text(max_size=40).map(str.encode) | tables, st.integers(1, 5))
def test_any_bytes_give_boxes_or_one_clear_line(read, content, frames):
    try:
        boxes = read(content, frames)
    except InputError as error:
        assert "truth.csv" in str(error) and "\n" not in str(error)
    else:
        present = boxes[~np.isnan(boxes).all(axis=1)]
        assert present.shape[1] == 4 and np.isfinite(present).all() and present[:, 2:].min() > 0
