"""How the built-in tagger is made: public corpora to partial labels, a teacher, and the small model it teaches."""
