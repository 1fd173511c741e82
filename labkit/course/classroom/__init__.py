"""Assignments for a class. nbgrader releases, runs and marks them; this adds what it lacks."""
