database: dw
