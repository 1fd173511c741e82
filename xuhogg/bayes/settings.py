"""The default forecaster's tuned numbers. All were chosen on training walks alone."""

INPUTS = 40  # of each net
HIDDEN = 4
MEMBERS = 4  # of a committee
PATTERNS_PER_NET = 2000  # more would add time and little else
WORTH = 0.5  # of a pattern: with its mirror image it is one piece of evidence

# Training through time.
UPDATES, BATCH, RATE = 100, 64, 0.004

# The periodic Gaussian process.
NOISE = 0.15
VARIABLES_WORTH = 2  # the 17 variables move together, and tell about as much as two would

# The ensemble.
FARTHEST = 8.0  # standard deviations; the nets' linear path must not run away
PERIODIC_SHARE = 0.45  # in a distant forecast
TREND_SHARE = 0.5, 0.85  # of dx, in the next frame's forecast and in a distant one
TREND_NOISES = 1e-5, 3e-4  # the Kalman filter's q and p
