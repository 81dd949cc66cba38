"""The `cnercoref` command: thin wrappers over the engine."""
