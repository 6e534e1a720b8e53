description: Net revenue by month and region, as the board sees it.
fields:
  - {name: month, type: date, description: The first day of the month.}
  - {name: region, type: text}
  - {name: revenue_eur, type: numeric, description: "Invoices less credit notes, before tax, in euros."}
  - {name: invoices, type: bigint}
