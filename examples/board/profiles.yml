board:
  target: prod
  outputs:
    prod:
      type: postgres
      host: "{{ env_var('DW_HOST') }}"
      port: 5432
      user: board
      password: "{{ env_var('DW_PASSWORD') }}"
      dbname: dw
      schema: board
