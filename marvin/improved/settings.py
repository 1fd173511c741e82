"""The improved method's tuned numbers. Lengths are in cells, of which a head spans nine."""

DEFAULT_SIZE = 26.0, 34.0  # the head's (w, h) in pixels, until a teacher gives one
NOISE = 4.0  # contrast below this many grey levels is not amplified

# Search
COLOUR_WEIGHT = 0.3  # of the colour map, beside the filter's 1
PRIOR_FLOOR = 0.5  # the share of its score that a far-off peak keeps
PRIOR_SPREAD, PRIOR_GROWTH = 2, 0.3  # in heads; the share that each missed frame adds
SCALE_STEP = 1.06  # the ratio between the scales that are tried for the head's size
DOUBT = 0.45  # below this confidence, search a wider window
REACH = 24  # how far that window widens for each frame missed
ZOOMS = 0.8, 1.25, 0.64, 1.56, 0.5, 2.0  # the sizes tried for a head that has gone

# Confidence
MAX_MISSED = 2  # frames, after which the head counts as gone
MARGIN = 1.8  # a head that has gone, or has jumped, needs this many times the usual evidence,
MAX_USUAL = 0.45  # though at most this counts as usual: only a still head gives more
FIRST_EVIDENCE = 0.25  # what counts as usual for a head that has only just been shown
EVIDENCE_RATE, TEMPLATE_RATE = 0.05, 0.1  # each confident frame's share in the running means

# Learning
SIGMA = 0.9  # the standard deviation of the desired response
INTERVAL = 5  # frames between self-training updates, while the head looks as usual
OWN_SHARE = 0.1  # of the statistics, for a frame that the tracker labelled itself
TAUGHT_SHARE = 0.3  # for a frame that a teacher labelled
REPLAY = 0.25  # the part of the statistics that always belongs to the teacher's frames
MIRROR_SHARE = 0.3  # the mirror image's part in a correction
REPEATS = 4  # the most times that one correction is taught,
LEARNED = 0.2  # until its peak is this high
