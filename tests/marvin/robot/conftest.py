import pytest

from tests.marvin.robot.helpers import FarEnd


@pytest.fixture
def far_end():
    """Makes boards on ptys, and closes them after the test."""
    made = []

    def make(*arguments, **options):
        made.append(FarEnd(*arguments, **options))
        return made[-1]

    yield make
    for end in made:
        end.close()
