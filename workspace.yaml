# `dagster dev` shows the map that CORPUSMAP_MAP names, else ./corpus-map, else the example.
load_from:
  - python_module:
      module_name: corpusmap_pipeline.definitions
      attribute: in_checkout
      location_name: corpusmap
