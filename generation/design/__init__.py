"""What a study declares: its models, arms, contrasts, rubrics and prompts."""
