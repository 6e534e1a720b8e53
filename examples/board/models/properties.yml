sources:
  - name: finance
    tables:
      - name: monthly_revenue

models:
  - name: quarterly_revenue
    description: Net revenue by quarter and region.
    config:
      meta: {owner: finance, tier: 1}

exposures:
  - name: board_pack
    type: dashboard
    owner: {name: finance}
    depends_on: ["ref('quarterly_revenue')"]
