-- Run from the warehouse folder: psql dw -f load/nightly.sql
\set ON_ERROR_STOP on
SET search_path TO staging, sales;

TRUNCATE billing_invoices;
\copy billing_invoices FROM 'landing/billing_invoices.csv' WITH (FORMAT csv, HEADER)

\i load/exchange_rates.sql

CALL post_invoices();
