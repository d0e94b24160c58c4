load_from:
  - grpc_server:
      host: pipeline
      port: 4000
      location_name: corpusmap
