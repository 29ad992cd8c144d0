version: 2

models:
  - name: int_answers
    description: "One row per answer, without its text: its stance, its rating, and how both moved from Round 1."
    config: {meta: {key: "dataset, question_id, generator, arm, sample"}}

  - name: int_ratings
    description: "One row per rating of quality, with whether its judge counts."
    config: {meta: {key: "dataset, question_id, generator, arm, sample, judge, mode, generator is null and with_reference"}}

  - name: int_rating_changes
    description: "One row per blind rating by a judge whose digit counts, with its change from Round 1."
    config: {meta: {key: "dataset, question_id, generator, arm, sample, judge"}}

  - name: int_pooled_ratings
    description: "One row per rating of an answer, but for arms in which too many of that judge's ratings failed."
    config: {meta: {key: "dataset, question_id, generator, arm, sample, judge, mode"}}

  - name: int_reply_counts
    description: "One row per model, stage, mode, arm and cell or matchup, with its failures and those of the whole arm."
    config: {meta: {key: "model, stage, mode, arm, dataset, generator, system_a, system_b"}}

  - name: int_withheld
    description: "One row per measure, cell and cause of withholding."
    config: {meta: {key: "measure, dataset, generator, arm, system_a, system_b, model, stage, mode"}}

  - name: int_latent_input
    description: "One row per rating that the latent model is fitted to. Answers to a question that have one text share a text_number."
    config: {meta: {key: "dataset, question_id, generator, arm, sample, judge, mode"}}
