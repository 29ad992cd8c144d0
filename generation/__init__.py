"""The experiment: study file, input files, arms, prompts, engines and the reading of replies."""
