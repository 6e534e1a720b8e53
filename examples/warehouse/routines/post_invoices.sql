CREATE PROCEDURE sales.post_invoices()
LANGUAGE plpgsql
AS $$
DECLARE
    started_at timestamptz := now();
BEGIN
    CREATE TEMPORARY TABLE incoming ON COMMIT DROP AS
    SELECT inv_no::integer AS invoice_id,
           cust_no::integer AS customer_id,
           to_date(inv_date, 'YYYYMMDD') AS invoiced_on,
           curr_cd AS currency,
           CASE inv_type WHEN 'C' THEN -net_amt ELSE net_amt END / 100.0 AS net_amount
    FROM staging.billing_invoices
    WHERE inv_type <> 'V';

    INSERT INTO sales.invoices (invoice_id, customer_id, invoiced_on, currency, net_amount, posted_at)
    SELECT invoice_id, customer_id, invoiced_on, currency, net_amount, started_at
    FROM incoming
    ON CONFLICT (invoice_id) DO UPDATE SET net_amount = excluded.net_amount, posted_at = excluded.posted_at;
END;
$$;
