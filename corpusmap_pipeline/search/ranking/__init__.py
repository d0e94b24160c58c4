"""The `map` strategy: gather candidates, weigh their signals, and follow chains among them."""
