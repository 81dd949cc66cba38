"""Coreference evaluation by semantic class."""
