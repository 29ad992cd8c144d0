"""Questions from a built-in data set or a user's file: read, screened and sampled."""
