"""The dashboard's shell: navigation, the selection, queries and what the pages share."""
