"""From tagged spans to one semantic class for each cluster."""
