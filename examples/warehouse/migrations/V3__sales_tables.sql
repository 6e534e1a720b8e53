CREATE TABLE sales.customers (
    customer_id  integer PRIMARY KEY,
    company      text NOT NULL,
    region       text NOT NULL
);

CREATE TABLE sales.exchange_rates (
    currency     char(3) PRIMARY KEY,
    eur_per_unit numeric(12, 6) NOT NULL
);

CREATE TABLE sales.invoices (
    invoice_id   integer PRIMARY KEY,
    customer_id  integer NOT NULL REFERENCES sales.customers,
    invoiced_on  date NOT NULL,
    currency     char(3) NOT NULL,
    amount       numeric(14, 2) NOT NULL
);

COMMENT ON TABLE sales.customers IS 'The shops that buy from us.';
COMMENT ON COLUMN sales.customers.company IS 'For a sole trader, this is a person. @pii:name';
COMMENT ON TABLE sales.exchange_rates IS 'The budget rates of the current year.';
COMMENT ON TABLE sales.invoices IS 'Invoices and credit notes.';
