"""Every backward pass in the packages, and the file of tests that should guard it."""

TARGETS = {
    "xuhogg.network.backward": "xuhogg/test_network.py",
    "xuhogg.network.gradient_through_time": "xuhogg/test_network.py",
    "xuhogg.descent.descend": "xuhogg/test_descent.py",
    "xuhogg.bayes.net.slopes": "xuhogg/bayes/test_gradients.py",
    "xuhogg.bayes.net.jacobian": "xuhogg/bayes/test_gradients.py",
    "xuhogg.bayes.net.backward": "xuhogg/bayes/test_gradients.py",
    "xuhogg.bayes.inputs.window_gradient": "xuhogg/bayes/test_gradients.py",
    "xuhogg.bayes.through_time.gradient": "xuhogg/bayes/test_gradients.py",
    "xuhogg.bayes.experts.gate_cost": "xuhogg/bayes/test_gradients.py",
    "xuhogg.bayes.evidence.linearise": "xuhogg/bayes/test_evidence.py",
    "marvin.learning.pull": "marvin/test_learning.py",
    "marvin.learning.update": "marvin/test_learning.py",
    "marvin.improved.learning.lesson": "marvin/improved/test_learning.py",
    "marvin.improved.learning.gradient": "marvin/improved/test_learning.py",
}
