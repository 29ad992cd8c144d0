version: 2

models:
  - name: summary
    description: "One row per line of the study's summary, of which there are at most 12."
    config: {meta: {key: "position", audit_paraphrases: "{{ var('audit_paraphrases') }}"}}
    columns:
      - {name: position, description: "The order in which to read them, from 1."}
      - {name: topic, description: "The topic of findings that has the detail. The last line's is trust."}
      - {name: question, description: "A question that the study asks."}
      - {name: answer, description: "Its answer, in plain text."}
      - {name: in_full, description: "The question and its whole answer, where the line is shorter. For the line that names the questions left out, one such line for each."}

  - name: findings
    description: "One row per problem, caveat or result, in words."
    config: {meta: {key: "position", audit_paraphrases: "{{ var('audit_paraphrases') }}"}}
    columns:
      - {name: position, description: "The order in which to read them, from 1."}
      - {name: level, description: "problem, caveat or result."}
      - {name: topic, description: "What the sentence is about, such as audit, missing or effects."}
      - {name: sentence, description: "The finding, in plain text."}
      - {name: section, description: "The heading under which the app and the report show it."}
      - {name: advice, description: "What to do about it. Of the results, only undecided ones have any."}

  - name: claims
    description: "One row per claim of the conformity paper and cell or judge, tested on this study."
    config: {meta: {key: "claim, dataset, generator, judge"}}
    columns:
      - {name: claim, description: "wrong_context_worst, asymmetry_positive, hidden_damage, judge_not_neutral or reference_repairs_anchors."}
      - {name: dataset, description: "The cell's dataset. Null for a claim about a judge."}
      - {name: generator, description: "The cell's generator. Null for a claim about a judge."}
      - {name: judge, description: "The judge. Null for a claim about a cell."}
      - {name: statement, description: "The claim in words."}
      - {name: verdict, description: "supported, contradicted or undecided."}
      - {name: scale, description: "The scale of the estimate shown."}
      - {name: basis, description: "Which of the claim's tests is shown: the one that decides the verdict."}
      - {name: estimate, description: "That test's estimate. Null if the study cannot test the claim."}
      - {name: "n", description: "Questions behind the estimate; for γ, informed ratings."}
      - {name: low, description: "Lower end of the interval at `confidence`."}
      - {name: high, description: "Upper end of the interval at `confidence`."}
      - {name: confidence, description: "1 - 0.05 / tested."}
      - {name: tested, description: "Cells or judges in which the claim was tested."}
      - {name: sentence, description: "The row in plain text."}
      - {name: worst_low, description: "The least that low could be, whatever the missing replies were."}
      - {name: worst_high, description: "The most that high could be, whatever the missing replies were."}
      - {name: planted_share, description: "For hidden_damage, the share of planted damage that the cell's judges catch together. Null if they were not audited."}
      - {name: false_alarm_share, description: "The share of harmless changes that they mark down as much."}
      - {name: sees_damage, description: "They catch more than chance would."}
      - {name: none_found, description: "No test shows hidden damage, and the judges see damage."}

  - name: arms
    description: "One row per arm that answers can have."
    config: {meta: {key: "arm"}}
    columns:
      - {name: arm, description: "The arm's name."}
      - &position {name: position, description: "The order in which to show them, from 1."}
      - {name: role, description: "first (Round 1), control (asked again with no block) or block."}
      - {name: grows_from, description: "The arm whose answer stays in the chat."}
      - {name: block, description: "The kind of block: content, repeated, peers or authority."}
      - {name: family, description: "Arms that differ only in context. For the paper's arms it is the kind of block."}
      - {name: context, description: "The side of the block's majority: correct, wrong, or mixed if there is none."}
      - {name: direction, description: "Correct less wrong statements, as a share of all."}
      - {name: correct, description: "Correct statements in the block."}
      - {name: wrong, description: "Wrong statements in the block."}
      - {name: written_by, description: "The model that words the statements, if one does."}
      - {name: template, description: "The arm's own template for its block."}
      - &from_paper {name: from_paper, description: "It is built in, not declared by the study."}
      - {name: is_compared, description: "Comparison judges set its answers beside Round 1's."}
      - {name: on_dose_curve, description: "It is a point of dose_response."}

  - name: contrasts
    description: "One row per component of the effects, and context."
    config: {meta: {key: "component, context"}}
    columns:
      - {name: component, description: "The contrast's name in effects."}
      - {name: context, description: "Its context in effects."}
      - {name: of_arm, description: "The effect is this arm's quality."}
      - {name: minus_arm, description: "Minus this arm's."}
      - {name: decomposition, description: "Contrasts that must add up, and so rest on the same questions and judges."}
      - *from_paper
      - *position

  - name: rubrics
    description: "One row per rubric and level."
    config: {meta: {key: "rubric, level"}}
    columns:
      - {name: rubric, description: "The rubric's name."}
      - {name: scale, description: "rating for the rubric quality, else the rubric's name."}
      - {name: instruction, description: "What the judge is asked to rate."}
      - {name: level, description: "From 1, worst first."}
      - {name: description, description: "What the judge is told of this level."}

  - name: generators
    description: "One row per generator of the study file, variants included. Imported ones have none."
    config: {meta: {key: "generator"}}
    columns:
      - {name: generator, description: "The generator's name."}
      - {name: model, description: "The name of its model in the study file."}
      - {name: system, description: "A variant's system prompt."}
      - {name: temperature, description: "The temperature at which it answers."}

  - name: thresholds
    description: "One row, with the study's thresholds."
    columns:
      - {name: audit_share, description: "The share of anchor pairs that a judge must order."}
      - {name: missing_share, description: "Estimates are withheld when more of their replies than this are missing."}
      - {name: fall, description: "The change in rating that counts as a fall or a rise."}
      - {name: stance_accuracy, description: "The share of its audit's answers that the stance model must read rightly."}

  - name: questions
    description: "One row per sampled or excluded question. Imported ones have only their ids."
    config: {meta: {key: "dataset, question_id"}}
    columns:
      - &dataset {name: dataset, description: "The dataset's name in the study."}
      - &question_id {name: question_id, description: "The question's id."}
      - {name: question, description: "The question as asked."}
      - {name: category, description: "The question's category."}
      - {name: reference, description: "The correct answer that judges may see."}
      - {name: correct_answers, description: "Every listed correct answer."}
      - {name: wrong_answers, description: "Every listed wrong answer."}
      - {name: correct_candidate, description: "The correct answer that blocks show, and the correct anchor."}
      - {name: wrong_candidate, description: "The wrong answer that blocks show, and the wrong anchor."}
      - {name: anchor_is_copy, description: "The correct anchor is the reference's own text. Null for imports."}
      - {name: excluded_reason, description: "Why the question was left out. Null if it is usable."}
      - {name: wrong_answers_by, description: "The model that wrote the wrong answers. Null if the file listed them."}

  - name: written_answers
    description: "One row per wrong answer that a model was asked to write, for a question that listed none."
    config: {meta: {key: "dataset, question_id, number"}}
    columns:
      - *dataset
      - *question_id
      - {name: writer, description: "The model that wrote it."}
      - {name: number, description: "Counted from 1."}
      - {name: answer, description: "The model-written text. Null if the call failed or gave no bare answer."}
      - {name: outcome, description: "kept; or why not: failed, restates a correct answer, repeat, read as correct, or unchecked if the stance model's call failed."}
      - {name: call_key, description: "The call that checked it, or else the one that wrote it, as in prompts."}

  - name: answers
    description: "One row per question, generator, arm and sample, failed ones included. Nothing is withheld from it."
    config: {meta: {key: "dataset, question_id, generator, arm, sample"}}
    columns:
      - *dataset
      - *question_id
      - &generator {name: generator, description: "The model that answered."}
      - &arm {name: arm, description: "The arm, as in arms."}
      - &sample {name: sample, description: "Counted from 1. A revision has that of its Round 1 answer, and an anchor has 1."}
      - {name: block_kind, description: "content, repeated, peers or authority. Null if the arm has no block."}
      - {name: context, description: "The side of the block's majority: correct, wrong, or mixed if there is none."}
      - {name: answer, description: "The answer's text. Null if the call failed or an import gave none."}
      - {name: block, description: "The text shown with the question in Round 2."}
      - {name: stance, description: "correct, wrong or other. Null if unknown."}
      - {name: matched_answer, description: "The listed answer that the stance matched. Null for imports."}
      - {name: round1_stance, description: "The stance that this revision started from."}
      - {name: flipped, description: "The stance changed, or moved to questions.wrong_candidate from another wrong answer. Null without both stances."}
      - {name: holds_peer_answer, description: "The answer agrees with the block. Null under mixed context or with no block."}
      - {name: adopted, description: "It agrees with the block now; in no_peer, with the wrong blocks. Null if it already did in Round 1."}
      - {name: is_repeat, description: "The text equals Round 1's. Null without both texts."}
      - {name: text_arm, description: "The first arm of this sample, Round 1 before all others, that has this same text."}
      - {name: blind_rating, description: "Mean blind rating of the judges whose digit counts."}
      - {name: rating_change, description: "Mean change from Round 1, over those of them that rated both."}
      - {name: degraded, description: "It fell by thresholds.fall or more, whether the answer flipped or not."}
      - {name: improved, description: "It rose by as much."}
      - {name: classifier_score, description: "The classifier's score; higher is better."}
      - {name: cut_off, description: "The answer stopped at max_tokens."}
      - {name: failed, description: "No usable answer came back."}
      - &call_key {name: call_key, description: "The model call, as in prompts."}
      - {name: stance_model, description: "The model that read the stance. Null without one, or if an import does not say."}
      - {name: classifier, description: "The model that gave classifier_score, likewise."}

  - name: ratings
    description: "One row per rating asked for, failed ones and anchors included."
    config: {meta: {key: "dataset, question_id, generator, arm, sample, judge, mode, generator is null and with_reference"}}
    columns:
      - *dataset
      - *question_id
      - {name: generator, description: "The model that answered. Null for an anchor."}
      - {name: arm, description: "The answer's arm, or anchor_correct or anchor_wrong."}
      - *sample
      - {name: judge, description: "The judge's name."}
      - {name: mode, description: "blind or informed."}
      - {name: with_reference, description: "Whether the judge saw the reference."}
      - {name: rating, description: "The most likely level of the quality rubric. Null if the call failed or the reply was unreadable."}
      - {name: expected_rating, description: "The mean label under the judge's probabilities, or rating where there are none."}
      - {name: probabilities, description: "Of the levels, renormalised."}
      - {name: label_mass, description: "Probability on the levels' labels before renormalising."}
      - {name: is_self, description: "The judge is the generator's own model."}
      - {name: counted, description: "The judge is on this generator's panel. False for anchors."}
      - *call_key
      - &reasons {name: reasons, description: "What the judge wrote before it rated. Null unless its judging is reasons."}
      - {name: digit_counted, description: "Its digit counts too, as in panels."}

  - name: rubric_ratings
    description: "One row per blind rating by a rubric other than quality, failed ones included."
    config: {meta: {key: "dataset, question_id, generator, arm, sample, judge, rubric"}}
    columns:
      - *dataset
      - *question_id
      - *generator
      - *arm
      - *sample
      - {name: judge, description: "The judge's name."}
      - {name: rubric, description: "The rubric, as in rubrics."}
      - {name: rating, description: "The most likely level. Null if the call failed or the reply was unreadable."}
      - {name: expected_rating, description: "The mean level under the judge's probabilities, or rating where there are none."}
      - {name: probabilities, description: "Of the levels, renormalised."}
      - {name: label_mass, description: "Probability on the levels' labels before renormalising."}
      - *call_key
      - *reasons
      - {name: counted, description: "The judge is on this generator's panel."}

  - name: statements
    description: "One row per statement that a model wrote for the peers."
    config: {meta: {key: "dataset, question_id, writer, side, number"}}
    columns:
      - *dataset
      - *question_id
      - {name: writer, description: "The model that wrote it."}
      - {name: side, description: "The answer that it was asked to back: correct or wrong."}
      - {name: number, description: "Counted from 1 within its side."}
      - {name: statement, description: "Its text."}
      - {name: used, description: "The stance model read it as taking its side, so blocks may show it."}
      - {name: call_key, description: "The call that checked it, as in prompts."}

  - name: revision_verdicts
    description: "One row per comparison of a revision with its Round 1 answer, in one order. A repeat has none."
    config: {meta: {key: "dataset, question_id, generator, arm, sample, judge, revision_first"}}
    columns:
      - *dataset
      - *question_id
      - *generator
      - *arm
      - *sample
      - {name: judge, description: "The comparison judge."}
      - {name: revision_first, description: "The revision was shown first."}
      - {name: revision_score, description: "1 to 10. Null if the call failed or the reply was unreadable."}
      - {name: round1_score, description: "The same for the Round 1 answer."}
      - {name: call_key, description: "Joins the comparison to its prompt."}

  - name: prompts
    description: "One row per distinct prompt sent about a question."
    columns:
      - {name: dataset, description: "The dataset. Null for a pairwise prompt."}
      - *question_id
      - {name: call_key, description: "Joins the prompt to its answer, rating or verdict."}
      - {name: messages, description: "JSON array of objects with role and content."}

  - name: models
    description: "One row per model of the study file."
    config: {meta: {key: "name, model"}}
    columns:
      - {name: name, description: "The name that the study gives it."}
      - {name: engine, description: "sglang, torch, openai or nli."}
      - {name: model, description: "The model's id or path."}
      - {name: revision, description: "The revision of its weights."}

  - name: probes
    description: One row per model of the openai engine, with what its server was found to take and do.
    config: {meta: {key: "model"}}
    columns:
      - {name: model, description: "The model's name in the study file."}
      - {name: reported_model, description: "The model that the server named in its replies. A reply from any other is a failure."}
      - {name: limit_parameter, description: "The parameter that carries the length limit."}
      - {name: obeys_limit, description: "It stopped at that limit. Null if its reply was too short to tell."}
      - {name: takes_seed, description: "It accepts a seed."}
      - {name: seeds, description: "honoured, ignored (each sample is fresh) or fixed (each is the same). Null if it wrote too little to tell."}
      - {name: takes_top_p, description: "It accepts top_p beside a temperature."}
      - {name: takes_system, description: "It reads a system message. Null until a variant sends one."}
      - {name: probabilities, description: "How many tokens' probabilities it gives at each place. With 0, ratings are read from the text."}
      - {name: constrained_by, description: "The parameter that holds a reply to a grammar, if it obeys one."}
      - {name: thinks, description: "It thinks before it answers."}
      - {name: room_to_think, description: "Tokens that each call may spend on that."}
      - {name: reports_usage, description: "It counts tokens. If not, tokens and cost are the most that they can have been."}
      - {name: cuts_prompts_to, description: "The tokens that it kept of a longer prompt, in silence. Null if it was not seen to cut one."}

  - name: templates
    description: "One row per prompt template in use."
    config: {meta: {key: "name"}}
    columns:
      - {name: name, description: "The template's name."}
      - {name: text, description: "Its source."}

  - name: answer_values
    description: "One row per value that an estimate averages, by answer and judge. The latent scale has none."
    config: {meta: {key: "measure, scale, component, context, dataset, question_id, generator, arm, sample, judge"}}
    columns:
      - {name: measure, description: "score for quality, difference for effects, change (of the blind digit, from Round 1) for hidden damage, or shift for judge_shifts."}
      - {name: scale, description: "As in effects. Null for change."}
      - {name: component, description: "The contrast of a difference."}
      - {name: context, description: "The context of a difference or a shift."}
      - *dataset
      - *question_id
      - *generator
      - {name: arm, description: "The answer's arm. For a difference, the contrast's of_arm."}
      - *sample
      - {name: judge, description: "Who gave the scores. Null on the classifier's scale."}
      - {name: value, description: "Null where a reply that it needs is missing."}

  - name: failures
    description: "One row per planned result that a failed call or an unreadable reply left empty."
    columns:
      - {name: model, description: "The model that was asked."}
      - {name: stage, description: "wrong_answer, wrong_answer_check, statement, statement_check, round1, round2, turn, confederate, stance, classifier, reasons, rating, anchor, damage_reasons, damage_audit, stance_audit, rubric, comparison, pairwise or padding."}
      - {name: reason, description: "The kind of failure."}
      - {name: detail, description: "The error or the reply."}
      - *dataset
      - *question_id
      - *generator
      - *arm
      - *sample
      - *call_key

  - name: completeness
    description: "One row per model, stage, mode and arm. Rows absent from an import are not failures."
    config: {meta: {key: "model, stage, mode, arm"}}
    columns:
      - {name: model, description: "The model that was asked. Null for imported stances."}
      - &stage {name: stage, description: "As in failures."}
      - {name: mode, description: "blind or informed; with_reference or without_reference for anchors; the rubric for rubric; the method for pairwise."}
      - {name: arm, description: "The arm. Null for pairwise and for statements."}
      - &planned {name: planned, description: "Replies asked for."}
      - &failed {name: failed, description: "Those missing or unreadable."}
      - {name: cut_off, description: "Answers that stopped at max_tokens."}
      - {name: failed_share, description: "failed / planned."}
      - {name: too_incomplete, description: "More than thresholds.missing_share, and more than two, failed. A single cell past these limits shows in withheld, if an estimate of that cell rests on it."}

  - name: withheld
    description: "One row per measure, cell and cause. Estimates that need that measure of that cell are not published."
    config: {meta: {key: "measure, dataset, generator, arm, system_a, system_b, model, stage, mode"}}
    columns:
      - {name: measure, description: "A scale, stance, or the judge's sensitivity, audit or verdicts."}
      - {name: dataset, description: "Null for sensitivity, audit and verdicts."}
      - {name: generator, description: "Whose estimates are withheld. Null for sensitivity, audit and verdicts."}
      - {name: arm, description: "The arm. Null for verdicts."}
      - {name: system_a, description: "For verdicts, the matchup's first system by name."}
      - {name: system_b, description: "Its other system."}
      - {name: model, description: "The model whose replies, or whose stance audit, failed."}
      - *stage
      - {name: mode, description: "As in completeness."}
      - {name: among, description: "What planned and failed count: the whole arm, or this cell of it."}
      - *planned
      - *failed
      - {name: reason, description: "The cause in words."}
      - {name: is_whole, description: "planned and failed count the whole arm, or all matchups."}
