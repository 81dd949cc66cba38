"""Why a class fails, what fixing it is worth, and whether a difference is real."""
