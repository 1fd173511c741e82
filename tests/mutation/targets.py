"""Every backward pass in the packages, and the file of tests that should guard it."""

TARGETS = {
    "xuhogg.network.backward": "xuhogg/test_network.py",
    "xuhogg.network.gradient_through_time": "xuhogg/test_network.py",
    "marvin.learning.pull": "marvin/test_learning.py",
    "marvin.learning.update": "marvin/test_learning.py",
    "marvin.improved.learning.lesson": "marvin/improved/test_learning.py",
    "marvin.improved.learning.gradient": "marvin/improved/test_learning.py",
}
