"""The Streamlit pages. A folder named `pages` would switch on Streamlit's own page discovery."""
