import errno

import pytest

from labkit.errors import InputError
from labkit.files import writing


def test_outputs_appear_together_and_only_at_the_end(tmp_path):
    finals = [tmp_path / "new" / "a.txt", tmp_path / "new" / "b.txt"]
    with writing(*finals) as drafts:
        for draft in drafts:
            draft.write_text("done")
        assert not any(final.exists() for final in finals)
    assert sorted((tmp_path / "new").iterdir()) == finals


def test_a_full_disk_names_the_file_and_harms_nothing(tmp_path):
    earlier = tmp_path / "a.txt"
    earlier.write_text("earlier")
    with pytest.raises(OSError) as caught, writing(earlier, tmp_path / "x" / "y" / "b") as drafts:
        drafts[0].write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert caught.value.filename == str(earlier)
    assert list(tmp_path.iterdir()) == [earlier] and earlier.read_text() == "earlier"


def test_an_input_is_not_an_output_by_any_name(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "a").write_text("input")
    refusal = pytest.raises(InputError, match="also an input")
    with refusal, writing(tmp_path / "sub" / ".." / "a", inputs=[None, tmp_path / "a"]):
        pass
