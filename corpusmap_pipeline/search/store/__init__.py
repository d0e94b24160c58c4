"""The index on disk: its terms, its arrays and its segments. A change here rebuilds it."""
