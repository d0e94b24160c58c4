load_from:
  - python_module:
      module_name: corpusmap_pipeline.definitions
      attribute: from_environment
      location_name: corpusmap
