# The expected values in this file are model-labelled. Names and secrets are made up.

- id: tsql-cursor-fetch-next
  kind: procedure
  dialect: tsql
  why: FETCH NEXT fills variables by position.
  files:
    p.sql: |
      CREATE PROCEDURE dbo.Remind AS
      DECLARE @id int, @mail nvarchar(200)
      DECLARE c CURSOR LOCAL FAST_FORWARD FOR SELECT Id, Email FROM dbo.Patron FOR READ ONLY
      OPEN c
      FETCH NEXT FROM c INTO @id, @mail
      WHILE @@FETCH_STATUS = 0
      BEGIN
        INSERT INTO dbo.Outbox (Addr, Patron) VALUES (LOWER(@mail), @id)
        FETCH NEXT FROM c INTO @id, @mail
      END
      CLOSE c
      DEALLOCATE c
  reads: [dbo.patron]
  writes: [dbo.outbox]
  columns: [patron.email -> outbox.addr, patron.id -> outbox.patron]
  subtypes: {patron.email -> outbox.addr: TRANSFORMATION, patron.id -> outbox.patron: IDENTITY}

- id: tsql-cursor-variable-and-current-of
  kind: procedure
  dialect: tsql
  why: A cursor held in a variable works as a named one.
  files:
    p.sql: |
      DECLARE @c CURSOR, @p money;
      SET @c = CURSOR FOR SELECT ListPrice FROM dbo.Item FOR UPDATE OF Sale;
      OPEN @c;
      FETCH @c INTO @p;
      UPDATE dbo.Item SET Sale = @p * 0.9 WHERE CURRENT OF @c;
  reads: [dbo.item]
  writes: [dbo.item]
  columns: [item.listprice -> item.sale]

- id: plpgsql-foreach-over-array
  kind: procedure
  dialect: postgres
  why: FOREACH takes its elements from the array's sources.
  files:
    p.sql: |
      DO LANGUAGE plpgsql $x$
      DECLARE ids int[] := ARRAY(SELECT u.id FROM app.users u); one int;
      BEGIN
        FOREACH one IN ARRAY ids LOOP
          INSERT INTO app.inbox (owner) VALUES (one);
        END LOOP;
      END $x$;
  reads: [app.users]
  writes: [app.inbox]
  columns: [users.id -> inbox.owner]

- id: plpgsql-returning-into-variable
  kind: procedure
  dialect: postgres
  why: RETURNING INTO takes its value from the target table's column.
  files:
    p.sql: |
      CREATE FUNCTION shop.place(p_who text) RETURNS void LANGUAGE plpgsql AS $$
      DECLARE v_id shop.orders.id%TYPE; who ALIAS FOR $1;
      BEGIN
        INSERT INTO shop.orders (buyer) VALUES (who) RETURNING id INTO v_id;
        INSERT INTO shop.lines (order_id, sku, buyer) SELECT v_id, sku, place.p_who FROM shop.basket;
      END $$;
  reads: [shop.basket]
  writes: [shop.orders, shop.lines]
  columns: [orders.id -> lines.order_id, basket.sku -> lines.sku]

- id: plsql-bulk-collect-forall-records
  kind: procedure
  dialect: oracle
  why: A collection of records carries the cursor's columns to FORALL.
  files:
    p.sql: |
      DECLARE
        CURSOR c IS SELECT t.id, t.gross - t.tare AS net FROM port.tickets t;
        TYPE t_rows IS TABLE OF c%ROWTYPE INDEX BY PLS_INTEGER;
        l_rows t_rows;
      BEGIN
        OPEN c;
        LOOP
          FETCH c BULK COLLECT INTO l_rows LIMIT 500;
          EXIT WHEN l_rows.COUNT = 0;
          FORALL i IN 1 .. l_rows.COUNT SAVE EXCEPTIONS
            INSERT INTO port.loads (ticket, kg) VALUES (l_rows(i).id, l_rows(i).net);
        END LOOP;
      END;
      /
  reads: [port.tickets]
  writes: [port.loads]
  columns: [tickets.id -> loads.ticket, tickets.gross -> loads.kg, tickets.tare -> loads.kg]

- id: plsql-bulk-collect-scalars-and-table-operator
  kind: procedure
  dialect: oracle
  why: Parallel collections go by position, and TABLE() reads one as rows.
  files:
    p.sql: |
      CREATE PROCEDURE hr.raise IS
        l_ids sys.odcinumberlist; l_pay sys.odcinumberlist;
      BEGIN
        SELECT r.emp, r.new_pay BULK COLLECT INTO l_ids, l_pay FROM hr.reviews r;
        FORALL i IN INDICES OF l_ids UPDATE hr.staff SET pay = l_pay(i) WHERE id = l_ids(i);
        INSERT INTO hr.raised (emp) SELECT column_value FROM TABLE(l_ids);
      END;
      /
  reads: [hr.reviews]
  writes: [hr.staff, hr.raised]
  columns: [reviews.new_pay -> staff.pay, reviews.emp -> raised.emp]

- id: plsql-implicit-cursor-loops-and-returning
  kind: procedure
  dialect: oracle
  why: Nested loop records stay apart, and RETURNING reads the changed row.
  files:
    p.sql: |
      DECLARE l_bal NUMBER;
      BEGIN
        FOR a IN (SELECT id FROM bank.accounts) LOOP
          FOR f IN (SELECT amt FROM bank.fees WHERE acct = a.id) LOOP
            UPDATE bank.balances SET bal = bal - f.amt WHERE acct = a.id RETURNING bal INTO l_bal;
            INSERT INTO bank.slips (acct, bal_after) VALUES (a.id, l_bal);
          END LOOP;
        END LOOP;
      END;
      /
  reads: [bank.accounts, bank.fees, bank.balances]
  writes: [bank.balances, bank.slips]
  columns: [fees.amt -> balances.bal, balances.bal -> balances.bal, accounts.id -> slips.acct, balances.bal -> slips.bal_after]

- id: plsql-column-wins-over-variable
  kind: procedure
  dialect: oracle
  why: In Oracle SQL a declared column hides a variable of its name.
  files:
    p.sql: |
      CREATE TABLE farm.herd (tag NUMBER, weight NUMBER);
      CREATE OR REPLACE PROCEDURE farm.weigh (p_by VARCHAR2) IS
        weight NUMBER := 0;
      BEGIN
        INSERT INTO farm.log (kg, who, usr, at) SELECT weight, p_by, USER, SYSTIMESTAMP FROM farm.herd;
      END;
      /
  reads: [farm.herd]
  writes: [farm.log]
  columns: [herd.weight -> log.kg]

- id: tsql-table-variable-updated-and-joined
  kind: procedure
  dialect: tsql
  why: An identity column takes no value from an INSERT without a list, and an UPDATE adds sources to a table variable.
  files:
    p.sql: |
      DECLARE @w AS TABLE (Rn int IDENTITY(1,1) PRIMARY KEY, Sku varchar(9) NOT NULL, Cost money NULL)
      INSERT @w SELECT p.Code, NULL FROM dbo.Part p
      UPDATE w SET Cost = q.Price FROM @w w JOIN dbo.Quote q ON q.Code = w.Sku
      DELETE FROM @w WHERE Cost IS NULL
      INSERT dbo.Costing (Sku, Cost) SELECT Sku, Cost FROM @w
  reads: [dbo.part, dbo.quote]
  writes: [dbo.costing]
  columns: [part.code -> costing.sku, quote.price -> costing.cost]

- id: plpgsql-temp-truncated-between-uses
  kind: procedure
  dialect: postgres
  why: TRUNCATE empties a temporary table, so the second target has only the second source.
  files:
    p.sql: |
      CREATE PROCEDURE m.two() LANGUAGE plpgsql AS $$ BEGIN
        CREATE TEMP TABLE IF NOT EXISTS buf (v int) ON COMMIT DROP;
        INSERT INTO buf SELECT x FROM m.a;
        INSERT INTO m.out_a (v) SELECT v FROM pg_temp.buf;
        TRUNCATE buf;
        INSERT INTO buf SELECT y FROM m.b;
        ANALYZE buf;
        INSERT INTO m.out_b (v) TABLE buf;
      END $$;
  reads: [m.a, m.b]
  writes: [m.out_a, m.out_b]
  columns: [a.x -> out_a.v, b.y -> out_b.v]

- id: tsql-merge-output-into-table-variable
  kind: procedure
  dialect: tsql
  why: MERGE's OUTPUT can name the source and the target's new row, and $action has no source.
  files:
    p.sql: |
      DECLARE @map TABLE (Act nvarchar(10), NewId int, OldId int);
      MERGE dw.Client WITH (HOLDLOCK) AS t USING stg.Client AS s ON 1 = 0
      WHEN NOT MATCHED BY TARGET THEN INSERT (Name) VALUES (s.Name)
      OUTPUT $action, inserted.ClientKey, s.LegacyId INTO @map;
      INSERT dw.KeyMap (Act, NewKey, OldKey) SELECT * FROM @map;
  reads: [stg.client]
  writes: [dw.client, dw.keymap]
  columns: [stg.client.name -> dw.client.name, dw.client.clientkey -> keymap.newkey, stg.client.legacyid -> keymap.oldkey]

- id: tsql-update-output-old-and-new
  kind: procedure
  dialect: tsql
  why: deleted and inserted are both rows of the table behind the alias.
  files:
    p.sql: |
      UPDATE TOP (100) p SET Price = n.Price
      OUTPUT deleted.Price, inserted.Id, GETDATE() INTO audit.Price (Was, Item, At)
      FROM shop.Product p JOIN stg.NewPrice n ON n.Id = p.Id
  reads: [stg.newprice, shop.product]
  writes: [shop.product, audit.price]
  columns: [newprice.price -> product.price, product.price -> audit.price.was, product.id -> audit.price.item]

- id: tsql-insert-from-merge-output-in-a-routine
  kind: procedure
  dialect: tsql
  why: The slowly changing dimension idiom selects from a MERGE.
  files:
    p.sql: |
      INSERT INTO dw.StoreHist (Code, City)
      SELECT Code, City FROM (
        MERGE dw.Store t USING stg.Store s ON s.Code = t.Code
        WHEN MATCHED THEN UPDATE SET t.City = s.City
        OUTPUT $action AS Act, s.Code, s.City
      ) AS ch (Act, Code, City) WHERE Act = 'UPDATE';
  reads: [stg.store]
  writes: [dw.store, dw.storehist]
  columns: [stg.store.city -> dw.store.city, stg.store.code -> storehist.code, stg.store.city -> storehist.city]
