"""SPLICE's first stage: recover the singletons that a corpus leaves out, from its syntax trees."""

from cnercoref_core.resolvers.splice.singletons.recovery import add_singletons, find_mentions

__all__ = ["add_singletons", "find_mentions"]
