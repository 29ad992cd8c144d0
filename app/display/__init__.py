"""How terms, numbers and texts are written and ordered, in the app and the report alike."""
