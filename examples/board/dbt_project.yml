name: board
profile: board
models:
  board:
    +materialized: table
