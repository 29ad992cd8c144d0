version: 2

models:
  - name: int_scales
    description: "One row per scale, with its ends. A further rubric is no measure of quality."
    config: {meta: {key: "scale"}}

  - name: int_same_models
    description: "One row per pair of names that stand for one model, variants included."
    config: {meta: {key: "generator, judge"}}
