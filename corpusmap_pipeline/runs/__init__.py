"""One run of the pipeline: what to build, with which workers, and how it ends."""
