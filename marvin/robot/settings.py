"""The robot's tuned thresholds, in degrees and seconds. Facts of the hardware are in `mount`."""

# Saccades
DEAD_ZONE = 3.0  # an error that is not worth a turn
LAG = 0.7  # from light to frame. Until it is measured, assume a very slow camera.

# Attention
GATE = 6.0  # a winner this close to the head's last direction is the head
SPREAD = 4.0  # of the Gaussian window round that direction
MIN_TRAVEL = 6.0  # how far a distant winner must move, which furniture does not
FAINT, STRONG = 0.5, 0.9  # shares of the head's usual saliency
TIME_CONSTANT = 2.0  # of the running mean that gives the usual saliency
ONSET = 1.2  # a winner this many times as strong as the last, in the same view, has just come in

# Teachers
PAUSE = 0.8  # without steering, after which the user must be content with the view
CONE = 3.0  # from the detector's axis, within which it sees the beacon
SLACK = 0.2  # a time in which a head moves too little to matter
SWEEP_SPEED = 25.0  # at 5 frames/s, a step is narrower than the cone
NOD, NOD_SPEED = 10.0, 5.3  # the sweep's tilt, above and below the horizon

# Calibration
TEST_ANGLE = 10.0  # easy to see, and far from any stop
SETTLING_TIME = 1.2  # for a turn to end and show in the frames
