"""Words to class spans: the inventory, the taggers, and the cache that lets no text be tagged twice."""
