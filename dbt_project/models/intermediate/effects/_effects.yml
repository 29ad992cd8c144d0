version: 2

models:
  - name: int_scores
    description: "One row per answer, judge and scale but latent. A missing score is null."
    config: {meta: {key: "dataset, question_id, generator, arm, sample, judge, scale"}}

  - name: int_differences
    description: "One row per contrast, question, sample, judge and scale but latent, with the bounds of what is missing."
    config: {meta: {key: "dataset, generator, context, component, scale, question_id, sample, judge"}}

  - name: int_latent_scores
    description: "One row per posterior draw of an arm's quality that is not withheld."
    config: {meta: {key: "dataset, generator, arm, draw"}}

  - name: int_latent_differences
    description: "One row per contrast and posterior draw."
    config: {meta: {key: "dataset, generator, context, component, draw"}}

  - name: int_effects
    description: "One row per cell, component, scale and combination of contexts."
    config: {meta: {key: "dataset, generator, component, scale, combination"}}

  - name: int_hidden_damage
    description: "One row per cell and Round 2 arm, over the revisions that did not flip."
    config: {meta: {key: "dataset, generator, arm"}}

  - name: int_claim_tests
    description: "One row per estimate that a claim of the paper says is above zero."
    config: {meta: {key: "claim, dataset, generator, judge, scale, basis"}}

  - name: int_claims
    description: "One row per claim and cell or judge, with its verdict and the test that decides it."
    config: {meta: {key: "claim, dataset, generator, judge"}}
