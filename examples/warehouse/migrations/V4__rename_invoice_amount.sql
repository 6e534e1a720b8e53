ALTER TABLE sales.invoices RENAME COLUMN amount TO net_amount;
ALTER TABLE sales.invoices ADD COLUMN posted_at timestamptz;

COMMENT ON COLUMN sales.invoices.net_amount IS 'Before tax, in the invoice''s currency. Negative for a credit note.';
