SELECT date_trunc('month', invoiced_on)::date AS month,
       region,
       sum(net_eur) AS revenue_eur,
       count(*) AS invoices
FROM finance.customer_invoices
GROUP BY 1, 2
