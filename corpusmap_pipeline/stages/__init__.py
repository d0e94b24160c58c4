"""The pipeline's seven stages, in the order of the lineage graph, and publishing."""
