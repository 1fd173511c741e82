"""What Xu & Hogg left for later, built on their states. This is the default forecaster.

In reading order: net, evidence (MacKay's framework), periodic, inputs, through_time, predictor
and fit. Then uncertainty, synthesis and experts, which stand alone, and figures.
"""
