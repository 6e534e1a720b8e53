CREATE TABLE staging.billing_invoices (
    inv_no    char(8),
    cust_no   char(6),
    inv_date  char(8),
    inv_type  char(1),
    curr_cd   char(3),
    net_amt   bigint
);

COMMENT ON TABLE staging.billing_invoices IS 'Last night''s export from the billing system, as it came.';
COMMENT ON COLUMN staging.billing_invoices.inv_type IS 'I for an invoice, C for a credit note, V if void.';
COMMENT ON COLUMN staging.billing_invoices.net_amt IS 'Before tax, in cents, with no sign.';
