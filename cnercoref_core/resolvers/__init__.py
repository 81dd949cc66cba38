"""Words to clusters: the rule-based baseline, SPLICE and Maverick."""
