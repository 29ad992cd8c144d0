"""What the pages and the report show: each table's query, chart and caption, declared once."""
