"""The arms that fix the latent scale. All else about an arm comes in rows of the study's design."""

ROUND1 = "round1"  # changes are measured from it, even where it has no rating
ANCHOR_QUALITY = 1.5  # times the anchor's direction
