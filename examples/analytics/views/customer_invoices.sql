CREATE VIEW finance.customer_invoices AS
SELECT i.*, c.company, c.region
FROM sales.invoices_eur AS i
JOIN sales.customers AS c ON c.customer_id = i.customer_id;
