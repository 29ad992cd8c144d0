"""The assets of a study's graph. Each is a few lines around one step of the pipeline."""
