import numpy as np
import pytest

from labkit.errors import InputError
from xuhogg.tracking.mot import read_detections, read_truth

CLEAN = "1,4,11,21,30.5,60,1,-1,-1,-1\n3,4,12,21,30.5,60,1,-1,-1,-1\n"


def read(tmp_path, text, reader=read_truth):
    (tmp_path / "boxes.txt").write_bytes(text.encode())
    return reader(tmp_path / "boxes.txt", 4, (100, 100))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeffMy street\r\n\r\n" + CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", " "),
        CLEAN.replace("\n", ",\n") + ",,,,\n",
        "".join(reversed(CLEAN.splitlines(keepends=True))),
        "Frame,ID,bb_left,bb_top,bb_width,bb_height,conf,x,y,z\n" + CLEAN,
        "Track ID\tFrame\tLeft\tTop\tW\tH\n4\t1\t11\t21\t30.5\t60\n4\t3\t12\t21\t30.5\t60\n",
        "frame,id,x,y,w,h\n0,4,10,20,30.5,60\n2,4,11,20,30.5,60\n",
        "1.0,4.0,1.1e+01,21,30.5,60\n3,4,12,21,30.5,60\n",
    ],
)
def test_a_file_reads_alike_however_it_was_saved(tmp_path, text):
    found = [(ids.tolist(), boxes.tolist()) for ids, boxes in read(tmp_path, text)]
    assert found == [([4], [[10, 20, 30.5, 60]]), ([], []), ([4], [[11, 20, 30.5, 60]]), ([], [])]


def test_mot16s_classes(tmp_path):
    rows = [f"1,{k},1,1,9,9,{int(k == 1)},{k},0.5\n" for k in (1, 3, 7, 12)]
    assert read(tmp_path, "".join(rows))[0][0].tolist() == [-1, -1, 1]


@pytest.mark.parametrize("scores", [(0.2, 0.9), (-0.4, 2.5), (20, 90)])
def test_scores_of_any_scale_keep_their_order(tmp_path, scores):
    text = "".join(f"1,-1,{k},1,9,9,{score}\n" for k, score in enumerate(scores))
    low, high = read(tmp_path, text, read_detections)[0][:, 4]
    assert 0 <= low < high <= 1


@pytest.mark.parametrize("tail", ["", ",-1", ",0", ",1"])
def test_boxes_without_scores_are_all_sure(tmp_path, tail):
    rows = np.concatenate(read(tmp_path, f"1,-1,1,1,9,9{tail}\n" * 2, read_detections))
    assert rows[:, 4].tolist() == [1, 1]


@pytest.mark.parametrize(
    "text, cause",
    [
        (CLEAN + "5,4,1,1,9,9", "line 3: the video has only 4 frames"),
        (CLEAN + "3,4,1,1,9,9", "line 3: a second box"),
        (CLEAN + "2,4,1,1,-9,9", "line 3: the width or height is negative"),
        (CLEAN + "2,4,1,1,9", "line 3: one of x, y, w, h is missing"),
        (CLEAN + "2.5,4,1,1,9,9", "line 3: the frame must be a whole number"),
        (CLEAN + "2,Ann,1,1,9,9", "line 3: 'Ann' is not a number"),
        ("1,-1,1,1,9,9,0.9", "no person to score"),
        ("1,1,0.1,0.1,0.2,0.5", "in pixels"),
        ("1,1,300,1,9,9", "outside the video's 100x100"),
        ("1,1,1,9,9", "found 5 columns"),
        ("frame,id,x1,y1,x2,y2\n1,1,1,1,9,9", "line 1: the header must name"),
        ("frame,id,x,y,w,h\n", "no boxes"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"boxes.txt.*{cause}"):
        read(tmp_path, text)
