# What `dagster dev` loads. It serves examples/lineage.yaml, unless LINEAGE_WORKSPACE names another folder.
load_from:
  - python_module:
      module_name: lineage_pipeline.definitions
