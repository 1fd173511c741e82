"""The default Marvin: a discriminative correlation filter, HOG-like features and a colour model.

It is still eq. 1's 16x16 kernels, learned online from a random start. Its nearest relatives are
SRDCF, for the penalty on the kernels' rim, and Staple, for the colour model. Read `window`,
`features`, `learning`, `colours`, `search` and `confidence`, and then `method`, which joins them.
"""

from marvin.improved.checks import gradient_cases
from marvin.improved.ideas import Ideas
from marvin.improved.method import ImprovedMethod

__all__ = ["Ideas", "ImprovedMethod", "gradient_cases"]
