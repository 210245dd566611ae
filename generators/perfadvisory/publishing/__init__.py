"""From a site's folder to its published files: the cache, Hugo, search, and the swap of public/."""
