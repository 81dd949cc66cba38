"""The user's datasets, runs and corrections, kept apart from the tags and counts that can be recomputed."""

from cnercoref_core.workspace.cache import open_cache
from cnercoref_core.workspace.catalog import Dataset, Run
from cnercoref_core.workspace.results import Workspace

__all__ = ["Dataset", "Run", "Workspace", "open_cache"]
