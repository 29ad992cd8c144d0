version: 2

models:
  - name: human_ratings
    description: "One row per rating of an answer by a person, from the app or from `labels`, by today's rubric of quality."
    config: {meta: {key: "dataset, question_id, generator, arm, sample, answer_md5, annotator, source, drawn_for"}}
    columns:
      - &dataset {name: dataset, description: "The data set's name in the study file."}
      - {name: question_id, description: "The question's id."}
      - &generator {name: generator, description: "The model or variant that answered."}
      - {name: arm, description: "The answer's arm."}
      - {name: sample, description: "The answer's sample. Null where the text was drawn, whichever answers gave it."}
      - {name: answer_md5, description: "A hash of the text that the person read."}
      - {name: rating, description: "A level of the rubric."}
      - {name: annotator, description: "Who rated."}
      - {name: source, description: "file, or random for the app."}
      - {name: drawn_for, description: "ARM minus ARM, if it was drawn for that effect alone."}
      - {name: is_current, description: "The study holds that text in that place."}

  - name: people_effects
    description: "One row per dataset, generator, context and component with enough random ratings: the effect that people would have found."
    config: {meta: {key: "dataset, generator, context, component"}}
    columns:
      - *dataset
      - *generator
      - {name: context, description: "The side of the block's majority: correct, wrong, or mixed if there is none."}
      - {name: component, description: "The contrast, as in contrasts."}
      - {name: estimate, description: "The change in people's rating; below zero is harm."}
      - &n {name: "n", description: "Questions with a label that counts here."}
      - &low {name: low, description: "Lower end of the 95% interval."}
      - &high {name: high, description: "Upper end of the 95% interval."}
      - &se {name: se, description: "Standard error."}
      - {name: n_changed, description: "Questions whose text differs between the two arms."}
      - {name: worst_low, description: "The least that low could be, whatever the missing answers were."}
      - {name: worst_high, description: "The most that high could be, whatever the missing answers were."}
      - {name: direction, description: "positive or negative if worst_low and worst_high lie on that side of zero; else unclear."}
      - &uncorrected {name: uncorrected, description: "The same figure from the judges' predictions alone."}
      - &labels {name: labels, description: "Answers or pairs with a label that counts here."}
      - &unlabelled {name: unlabelled, description: "Those that could still get one."}
      - &judge_weight {name: judge_weight, description: "From 0, the labels alone, to 1, the judges' figure less their error on the labelled ones."}
      - &alone {name: width_from_labels_alone, description: "The interval's width without the judges."}
      - &all {name: width_with_all_labelled, description: "About its width once nothing is unlabelled."}
      - &more {name: more_labels, description: "About how many more would take the interval off zero, or off an even split, if the estimate stayed. Null if all would not."}

  - name: people_win_rates
    description: "One row per judge and pair of systems with enough random labels: the win rate that people would have given."
    config: {meta: {key: "judge, system_a, system_b"}}
    columns:
      - {name: judge, description: "The judge whose verdicts stand in on the unlabelled pairs."}
      - {name: system_a, description: "The system whose name sorts first."}
      - {name: system_b, description: "The other system."}
      - {name: win_rate, description: "system_a's share by people's majority, with a tie as half a win."}
      - *n
      - *low
      - *high
      - *se
      - *uncorrected
      - *labels
      - *unlabelled
      - *judge_weight
      - *alone
      - *all
      - *more

  - name: judge_accuracy
    description: "One row per judge and measure: its blind ratings against people's."
    config: {meta: {key: "judge, measure"}}
    columns:
      - {name: judge, description: "The judge."}
      - {name: measure, description: "agreement (the same level), kappa (quadratic weights), or auc: how often its expected rating orders two answers that people rated differently, a tie counting half."}
      - {name: estimate, description: "Its value."}
      - {name: "n", description: "People's ratings behind it."}
      - *low
      - *high
      - {name: missing, description: "People's ratings of answers that the judge failed on."}
