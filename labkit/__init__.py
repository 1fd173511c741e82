"""What both trackers need: a gradient checker, files, and the course's machinery."""
