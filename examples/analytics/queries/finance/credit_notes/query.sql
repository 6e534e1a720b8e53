SELECT invoice_id, customer_id, currency, -net_amount AS credited
FROM {{ sales_schema }}.invoices
WHERE net_amount < 0
