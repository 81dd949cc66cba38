"""Every score is read from one sparse gold-by-predicted overlap table a document."""
