-- Included by nightly.sql, which sets the search path.
TRUNCATE exchange_rates;
\copy exchange_rates FROM 'landing/exchange_rates.csv' WITH (FORMAT csv, HEADER)
