"""A few small exercises and a one-step pipeline, on which the machinery itself is tested."""
