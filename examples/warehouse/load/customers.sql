-- Run once, from the warehouse folder, before the first nightly load.
\copy sales.customers FROM 'landing/customers.csv' WITH (FORMAT csv, HEADER)
