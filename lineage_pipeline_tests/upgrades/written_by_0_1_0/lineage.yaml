version: 1
vendor: false
parallel: 1
sources:
  warehouse: {type: folder, path: warehouse, dialect: postgres}
  etl: {type: folder, path: etl, dialect: postgres, scope: {mode: exclude, patterns: [archive, staged.sql]}}
  pushed: {type: custom}
deliver:
  catalog: {type: file, path: catalog/sent.ndjson}
