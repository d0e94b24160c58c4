"""What the build and search both know of names: their keys, their shapes, and word lists."""
