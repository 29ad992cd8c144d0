"""The Stan programs: ratings in, posterior summaries out."""
