output_dir: lineage-out
sources:
  warehouse: {type: folder, path: warehouse, dialect: postgres}
  analytics: {type: folder, path: analytics, dialect: postgres}
  board: {type: folder, path: board}
  dashboards: {type: folder, path: dashboards}
