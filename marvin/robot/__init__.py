"""Marvin as a robot: a camera on two servos, its teachers, and a simulated room to try them in."""
