"""The calls that Python programs and the commands share."""
