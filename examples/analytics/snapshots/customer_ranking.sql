DROP TABLE IF EXISTS finance.customer_ranking;

CREATE TABLE finance.customer_ranking AS
WITH totals AS (
    SELECT company, region, sum(net_eur) AS revenue_eur
    FROM finance.customer_invoices
    GROUP BY company, region
)
SELECT *, rank() OVER (PARTITION BY region ORDER BY revenue_eur DESC) AS rank_in_region
FROM totals;
