CREATE VIEW sales.invoices_eur AS
SELECT invoice_id,
       customer_id,
       invoiced_on,
       round(net_amount * eur_per_unit, 2) AS net_eur
FROM sales.invoices
JOIN sales.exchange_rates USING (currency);

COMMENT ON VIEW sales.invoices_eur IS 'Invoices in euros, at the budget rate.';
