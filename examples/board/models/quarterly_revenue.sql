{% set monthly = source('finance', 'monthly_revenue') %}

select date_trunc('quarter', month)::date as quarter,
       region,
       {{ totals(monthly, except=['month', 'region']) }}
from {{ monthly }}
group by 1, 2
