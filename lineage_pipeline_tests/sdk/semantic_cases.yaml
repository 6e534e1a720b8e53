# Each case has the shape that one kind of BI tool gives its models. semantic_tool.py reads the files.

- id: views-with-sql-fields-and-an-explore-that-joins-one-twice
  why: As in LookML, a dimension is SQL over the view's table and its other fields, and an explore gives views aliases.
  dialect: snowflake
  files:
    a.board: |
      tables:
        - name: orders
          from: [{table: raw.orders}]
          fields:
            buyer: {sql: buyer_id}
            seller: {sql: seller_id}
            net: {sql: "CASE WHEN paid THEN price - discount END"}
            gross: {sql: ":net * tax_rate", binds: {net: orders.net}}
          measures:
            total: {formula: SUM(gross)}
        - name: users
          from: [{query: "SELECT id, upper(city) AS town FROM raw.users"}]
          fields: {id: {}, town: {}}
        - name: trade
          from:
            - join: {o: {view: orders}, b: {view: users}, s: {view: users}}
              keys: [{sql: o.buyer = b.id}, {column: seller, of: o}, {column: id, of: s}]
          fields:
            buyer_town: {column: town, of: b}
            route: {sql: s.town || o.total}
  reads: [raw.orders, raw.users]
  writes: [Shop.orders, Shop.users, Shop.trade]
  columns:
    - raw.orders.buyer_id -> Shop.orders.buyer
    - raw.orders.seller_id -> Shop.orders.seller
    - raw.orders.price -> Shop.orders.net
    - raw.orders.discount -> Shop.orders.net
    - raw.orders.tax_rate -> Shop.orders.gross
    - Shop.orders.net -> Shop.orders.gross
    - Shop.orders.gross -> Shop.orders.total
    - raw.users.id -> Shop.users.id
    - raw.users.city -> Shop.users.town
    - Shop.users.town -> Shop.trade.buyer_town
    - Shop.users.town -> Shop.trade.route
    - Shop.orders.total -> Shop.trade.route
  indirect:
    - raw.orders.paid -> Shop.orders.net CONDITIONAL
    - Shop.orders.buyer -> Shop.trade JOIN
    - Shop.orders.seller -> Shop.trade JOIN
    - Shop.users.id -> Shop.trade JOIN
  editable:
    raw.orders.discount: a.board:7:47
    Shop.orders.net: a.board:7:7, a.board:8:59
    Shop.users: a.board:11:11, a.board:16:45, a.board:16:63

- id: custom-sql-joined-to-a-table-and-a-file
  why: As in Tableau, one data source joins relations, and a worksheet has calculations and filters of its own.
  dialect: postgres
  files:
    a.board: |
      tables:
        - name: Sales
          from:
            - join:
                lines: {query: "SELECT shop_id, qty * price AS amount FROM pos.lines"}
                shops: {table: pos.shops}
                goals: {file: /in/goals.csv}
              keys: [{sql: lines.shop_id = shops.id}]
          fields:
            Amount: {column: amount, of: lines}
            Shop Name: {column: name, of: shops}
            Goal: {column: goal, of: goals}
            Met: {formula: "IIF([Amount] > Goal, [shop name], 0)"}
      visuals:
        - name: Top shops
          show: [Sales.Met, Sales.Amount, Sales.Met]
          own: {Share: Sales.Amount / SUM(Sales.Goal)}
          where: ["Sales.[Shop Name] = 'x'"]
  reads: [pos.lines, pos.shops, /in/goals.csv]
  writes: [Shop.Sales, Sales report.Top shops]
  columns:
    - lines.qty -> Sales.Amount
    - lines.price -> Sales.Amount
    - shops.name -> Sales.Shop Name
    - goals.csv.goal -> Sales.Goal
    - Sales.Shop Name -> Sales.Met
    - Sales.Met -> Top shops.Met
    - Sales.Amount -> Top shops.Amount
    - Sales.Amount -> Top shops.Share
    - Sales.Goal -> Top shops.Share
  indirect:
    - lines.shop_id -> Shop.Sales JOIN
    - shops.id -> Shop.Sales JOIN
    - Sales.Amount -> Sales.Met CONDITIONAL
    - Sales.Goal -> Sales.Met CONDITIONAL
    - Sales.Shop Name -> Top shops FILTER
  subtypes: {Sales.Goal -> Top shops.Share: AGGREGATION, Sales.Met -> Top shops.Met: IDENTITY}
  names:
    - postgres://default pos.lines
    - postgres://default pos.shops
    - file /in/goals.csv
    - board://default Shop.Sales
    - board://default Sales report.Top shops
  editable:
    Shop.Sales.Met: a.board:13:7, a.board:16:18, a.board:16:43
    Shop.Sales.Shop Name: a.board:11:7, a.board:13:45, a.board:18:21

- id: a-cube-in-several-files-with-partitions
  why: As in SSAS, partitions add rows, a measure sums a column, and another file adds calculated members to the group.
  dialect: tsql
  files:
    a.board: |
      tables:
        - name: Facts
          from: [{table: "dbo.[facts 2024]"}, {query: "SELECT day_key AS day, net FROM old.facts"}]
          fields: {Day: {column: day}}
          measures: {Net: {column: net, sum: true}}
        - name: Days
          from: [{table: dbo.days}]
          fields: {Key: {column: id}, Same: {field: Days.Key}}
      relationships: [[Facts.Day, Days.Key]]
      rules: [Days.Key > 1]
    b.board: |
      tables:
        - name: facts
          measures: {Double: {formula: Net * 2}}
      translated: [Facts.Net, Facts.Gone]
  reads: [dbo.facts 2024, old.facts, dbo.days]
  writes: [Shop.Facts, Shop.Days]
  columns:
    - facts 2024.day -> Facts.Day
    - facts 2024.net -> Facts.Net
    - old.facts.day_key -> Facts.Day
    - old.facts.net -> Facts.Net
    - days.id -> Days.Key
    - Days.Key -> Days.Same
    - Facts.Net -> Facts.Double
  indirect: [Facts.Day -> result JOIN, Days.Key -> result JOIN, Days.Key -> result FILTER]
  jobs:
    - a.board#Facts reads dbo.facts 2024
    - a.board#Facts reads old.facts
    - a.board#Facts writes Shop.Facts
    - a.board#Days reads dbo.days
    - a.board#Days writes Shop.Days
    - a.board#Days[Same] reads Shop.Days
    - a.board#Days[Same] writes Shop.Days
    - a.board#Facts[Day] = Days[Key] reads Shop.Facts
    - a.board#Facts[Day] = Days[Key] reads Shop.Days
    - a.board#secure reads Shop.Days
    - b.board#facts[Double] reads Shop.Facts
    - b.board#facts[Double] writes Shop.Facts
  subtypes: {old.facts.net -> Facts.Net: AGGREGATION}
  schemas: {Shop.Facts: [Day, Net, Double]}
  editable:
    Shop.Facts.Net: a.board:5:16, b.board:3:34, b.board:4:20
    Shop.Facts.Double: b.board:3:16

- id: a-report-on-a-procedure-and-a-batch
  why: As in SSRS, a dataset is what a procedure or a script returns, and two of a table's fields may have one name.
  dialect: tsql
  files:
    p.sql: CREATE PROCEDURE dbo.due AS SELECT i.total AS amount FROM dbo.invoices i
    a.board: |
      tables:
        - {name: Due, from: [{query: EXEC dbo.due}], fields: {Sum: {column: amount}}}
        - name: Paid
          from: [{query: "SELECT cash INTO #t FROM dbo.payments; SELECT cash FROM #t"}]
          fields: {Sum: {column: cash}}
      visuals: [{page: Page 1, name: Grid, show: [Due.Sum, Paid.Sum]}]
  reads: [dbo.invoices, dbo.payments]
  writes: [Shop.Due, Shop.Paid, Sales report.Page 1.Grid]
  columns: [invoices.total -> Due.Sum, payments.cash -> Paid.Sum, Due.Sum -> Grid.Due.Sum, Paid.Sum -> Grid.Paid.Sum]

- id: what-is-not-understood-is-a-gap
  why: An unknown source, table or field and a broken formula are each reported, and the other edges stay.
  dialect: postgres
  files:
    a.board: |
      tables:
        - name: T
          from:
            - join: {t: {table: raw.t}, w: {web: x}}
            - {view: Nowhere}
          fields:
            A: {column: a, of: t}
            B: {formula: A + Missing}
            C: {formula: "A +"}
      visuals: [{name: V, show: [T.A, T.Gone]}]
  reads: [raw.t]
  writes: [Shop.T, Sales report.V]
  columns: [raw.t.a -> T.A, T.A -> T.B, T.A -> T.C, T.A -> V.A]
  gaps:
    - operation_unsupported a.board:4
    - reference_not_found a.board:5
    - reference_not_found a.board:8
    - syntax_error a.board:9
    - reference_not_found a.board:10
