"""Streamlit pages and the report, both read from the published warehouse."""
