"""The tracker's tuned numbers. One setting serves every video."""

import numpy as np

# ---- Steps, and the search for far people
STEPS = 5  # a second
UNTHINNED = 12  # frames a second: a slower video is often time-lapse, and keeps every frame
FEWEST = 12  # steps in the whole video
SWEEP = 1.4  # seconds between searches of the whole picture for far people
FAR, MARGIN = 60, 12  # pixels: the height of those, at most, and the room above and below them
DELAY = 8.0  # seconds between seeing a frame and reporting it

# ---- Perspective
SCALE_SCORE = 0.8  # the score of those who set the scale
DWARFED = 2.5  # times smaller than people further off, which a child is not
DOUBT = 0.55  # what is then left of the score

# ---- The camera's motion
LEAST_SLOPE = 3.0  # grey levels per pixel, squared: a window with weaker slopes cannot be followed
AGREE = 0.7  # pixels between a corner's move and the camera's
AT_REST = 0.3  # pixels: if most corners move less, there is no more to find out
SMALL_MOVE = 5  # pixels, up to which a frame is warped with interpolation
LEAST_CORRELATION = 0.6  # the correlation of two views of one corner, at least
# Fewer corners, or a smaller share of the picture's width, might be one person before a bare wall.
QUORUM, SPREAD = 8, 0.4

# ---- The detector's background
TREMOR = 0.025  # of the picture's longer side: a camera that strays further has been moved
REFRESH = 10.0  # seconds for which one keyframe serves
SETTLED = 2.0  # seconds of one view that make a background
STRETCH = 120  # steps that are read ahead, and share a background
SAMPLES = 11  # frames from each stretch, for the median
MOMENT = 0.4  # seconds: an earlier frame that is older than this says little about motion

# ---- The Kalman update
# Standard deviations of x and y, in body heights, and of log height.
ERROR = np.array([0.04, 0.05, 0.08])  # of a detection of somebody in full view
STRAY = np.array([0.2, 0.07, 0.12])  # from the forecast, in one second
SPEED = np.array([1.4, 0.25, 0.2])  # per second, while a walker's own is not known
COLOUR_MEMORY = 3.0  # seconds for which colours are remembered

# ---- Data association
STRONG, WEAK = 0.55, 0.3  # scores: a weak detection may carry a walker, and little else
APPEARANCE = 9.0  # the cost of wholly unlike colours
LIMIT, WEAK_LIMIT = 9.0, 6.0  # the cost at which a pair is two people
SLOW = 5  # steps a second, below which those limits are raised
COAST = 1.5  # seconds for which a hidden walker is looked for at the forecast place

# ---- Births, deaths and re-identification
BIRTH = 0.45  # the score that starts a candidate
NEUTRAL = 0.52  # the score that is evidence neither way
CONFIRM = 0.12  # the evidence, in score above that times seconds, that earns a number
SIGHTINGS = 3  # that it takes, at least
RATES = 3, 12  # a step counts as at most a third of a second, and at least a twelfth
PATIENCE = 5.0  # seconds for which a hidden walker is remembered
FLEETING = 0.4  # the same for a candidate, or for somebody who seems to have left the picture
UNLIKE = 0.3  # the scale of 1 − likeness between two views of one person
NEARBY, WANDER = 0.25, 0.25  # the scale of their distance, in heights, and its growth per second
SAME = 2.0  # the mismatch below which two tracks are one person
OVERLAP = 0.3  # seconds for which one person may have had both
RESIZED = 0.25  # the scale of their difference in log height

# ---- Smoothing
SMOOTHING = 0.2  # seconds either side, for a box's centre
SIZE_SMOOTHING = 0.5  # the same for its size: a whole stride
TRAIL = 0.5  # seconds for which weak sightings count, before the first sure one and after the last

# ---- The default silhouettes
ROUGH_STEPS = 4  # a second: the tracks need only be roughly right
SAMPLE = 32  # frames for the background, at most
LOST = 1.0  # seconds for which the view may be unlike the background
WHOLE = 0.8  # of the height that the detector gives the body: a shorter silhouette lacks a part
# Margins round a box, in its heights. The one below is small, for shadows and reflections.
ABOVE, BELOW, ASIDE = 0.15, 0.08, 0.22
LEAD = 1.0  # seconds for which a track is carried on, at both ends
NOISE_MULTIPLE = 3  # of the usual difference from the background, if that is above THRESHOLD
CONTRAST = 0.22  # of a person's usual difference from the background
FAINT = 0.55  # of the threshold that found the person
RESTLESS = 0.4  # of the time: a pixel that is changed so often is a clock, a screen or leaves
ON, AROUND = 0.3, 4  # the room in a zone that holds a person, and in one that holds their shadow
LEAST_CONTRAST = 12  # grey levels: a view that varies less cannot be told from another
BARE_CONTRAST, BARE_SHARE = 20, 0.1  # a bare scene has such detail in fewer of its tiles
LEARNT = 0.25  # the share of a lasting change that one update takes in

# ---- Partly hidden bodies
# Shares of the usual height, area above the chest, and whole area. Below the first of each pair a
# part is missing, and then for as long as it stays below the second. Limbs change the areas much.
MISSING, RECOVERED = (0.85, 0.6, 0.5), (0.95, 0.85, 0.75)
CHEST = 0.35  # how far down the body it is
LIMB = 0.3  # heights: how far from a hidden place an arm or a leg may still be hidden
NEIGHBOURS = 40  # frames, on either side, that say what is usual
