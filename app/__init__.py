"""Streamlit pages and the report, both read from the published warehouse."""

# Passed to `streamlit run` as --NAME VALUE.
STREAMLIT_OPTIONS: dict[str, str] = {
    "client.toolbarMode": "viewer",
    "runner.magicEnabled": "false",
    "theme.light.primaryColor": "#0072B2",
    "theme.dark.primaryColor": "#2F8FCB",
}
