library(DBI)

warehouse <- dbConnect(RPostgres::Postgres(), dbname = "dw")
revenue <- dbReadTable(warehouse, Id(schema = "finance", table = "monthly_revenue"))
print(summary(lm(revenue_eur ~ month + region, data = revenue)))
