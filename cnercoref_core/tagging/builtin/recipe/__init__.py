"""How the built-in tagger is made: public corpora to partial labels, and those to a small model."""
