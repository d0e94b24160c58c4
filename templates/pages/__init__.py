"""Entity Pages and the guides beside them."""
