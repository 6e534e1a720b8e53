-- The CRM's vendor replicates crm.campaigns into the warehouse. We hold no DDL for it.
CREATE VIEW finance.campaign_revenue AS
SELECT c.*, r.revenue_eur
FROM crm.campaigns AS c
JOIN finance.monthly_revenue AS r ON r.region = c.region AND r.month = c.month;
