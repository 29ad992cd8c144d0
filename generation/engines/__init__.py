"""The engines: each takes requests to one kind of model or server."""
