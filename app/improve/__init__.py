"""The parts of the Improve page."""
