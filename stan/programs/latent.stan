// The model of docs/latent-model.md:
//
//   rating ~ ordered_logistic(alpha * theta + informed * (lambda + gamma * d), thresholds)
//   theta  = arm mean + level + answer term
//   level  = question term + question x generator ("pair") term
//
// The three terms are integrated out on grids, as is the error that a judge's ratings of one text
// share, so the number of parameters does not grow with the questions.
//
// The likelihood is written in whole-matrix operations, which stanc --O1 differentiates without a
// node per element. `stanc --O1 --debug-mem-patterns` must show its large matrices as SoA; taking
// one element as sum(x[i : i]) keeps them so.
functions {
  #include ordinal.stan
  #include quadrature.stan
  #include ratings.stan
  #include answers.stan
}
data {
  int<lower=0, upper=1> priors_only;
  real<lower=0> sd_floor;
  real<lower=0, upper=1> most_shared;

  // Judges. A condition is blind (the first), or informed under one arm.
  int<lower=2> n_ratings; // the points of the scale
  int<lower=1> n_judges, n_conditions;
  int<lower=0> n_leniency, n_sensitivity, n_shared;
  array[n_judges] matrix[n_conditions, n_leniency] leniency_design; // informed
  array[n_judges] matrix[n_conditions, n_sensitivity] sensitivity_design; // informed * d
  array[n_judges] int<lower=0, upper=n_shared> shared_index; // 0: the judge rates no text twice
  array[n_judges] matrix[2, n_ratings] anchor_counts;

  // A pattern is all that one judge said of one text. Each distinct one is computed once.
  int<lower=1> n_patterns;
  array[n_judges + 1] int pattern_start;
  matrix[n_ratings * n_conditions, n_patterns] pattern_counts;

  // Datasets hold cells (one a generator), cells hold groups (one an arm), groups hold texts.
  // A cell's first group is Round 1, with a text for each of the dataset's questions.
  int<lower=1> n_datasets, n_cells, n_groups, n_texts;
  array[n_datasets + 1] int cell_start;
  array[n_cells + 1] int group_start;
  array[n_groups + 1] int text_start;
  array[n_texts] int text_question;
  array[n_judges, n_texts] int<lower=1, upper=n_patterns> text_pattern;
  array[n_groups] int<lower=1, upper=n_judges> panel_size;
  array[n_groups, n_judges] int panel;
  matrix[n_groups, n_groups] prior_pull; // takes arm means to the centers of their priors

  // Which arms changed each Round 1 answer, centered within the cell.
  int<lower=0> n_selection, most_questions;
  array[n_cells + 1] int selection_start;
  matrix[n_selection, most_questions] changed;

  // The grids. Level and question nodes are in standard deviations.
  int<lower=1> n_theta, n_level_nodes, n_question_nodes, n_perceived, n_steps;
  row_vector[n_theta] theta;
  real most_tilt;
  real lowest_center, highest_center; // further from the nodes, every weight would underflow
  vector[n_level_nodes] level_nodes;
  vector[n_question_nodes] question_nodes;
  vector[n_perceived] perceived;
  vector[n_steps] lattice_steps;
  array[n_theta * n_perceived] int lattice_low, lattice_high;
}
transformed data {
  int n_thresholds = n_ratings - 1;
  // The ratings share -5 to 5 evenly: with five, the thresholds are -3, -1, 1 and 3.
  vector[n_thresholds] even_thresholds = linspaced_vector(n_ratings + 1, -5, 5)[2 : n_ratings];
  vector[n_question_nodes] question_weights = softmax(-0.5 * square(question_nodes));
  array[n_thresholds * n_conditions] int threshold_of, condition_of;
  for (i in 1 : n_thresholds * n_conditions) {
    threshold_of[i] = (i - 1) %/% n_conditions + 1;
    condition_of[i] = (i - 1) % n_conditions + 1;
  }
}
parameters {
  // Answers
  vector[n_groups] arm_mean;
  row_vector[n_selection] selection;
  real<lower=0> round1_loading;
  real<lower=2 * sd_floor> round1_sd; // the higher floor keeps the tilt in bounds
  real<lower=sd_floor> question_sd, pair_sd, answer_sd;

  // Judges
  vector<lower=0>[n_judges] discrimination; // alpha
  array[n_judges] ordered[n_thresholds] thresholds;
  vector[n_leniency] leniency; // lambda
  vector[n_sensitivity] sensitivity; // gamma
  // The shared part of a judge's error variance is uniform. Where it is near zero, its probit mixes
  // several times faster than its logit, whose tail is exponential.
  vector[n_shared] shared_probit;
}
model {
  // Priors
  arm_mean ~ normal(prior_pull * arm_mean, 1.5);
  selection ~ normal(0, 1);
  round1_loading ~ lognormal(0, 0.4);
  round1_sd - 2 * sd_floor ~ lognormal(log(0.3), 0.7);
  shared_probit ~ std_normal();
  [question_sd, pair_sd, answer_sd] ~ lognormal(log(0.6), 0.5);
  discrimination ~ lognormal(0, 0.5);
  leniency ~ normal(0, 1);
  sensitivity ~ normal(0, 1);
  for (j in 1 : n_judges) {
    thresholds[j] ~ normal(even_thresholds, 2);
  }

  if (!priors_only) {
    // Ratings: the anchors', and each pattern's likelihood at each theta.
    matrix[n_theta, n_patterns] table;
    for (j in 1 : n_judges) {
      int first = pattern_start[j];
      int last = pattern_start[j + 1] - 1;
      real alpha = sum(discrimination[j : j]);
      row_vector[n_thresholds] own_thresholds = thresholds[j]';
      vector[n_conditions] shift = leniency_design[j] * leniency + sensitivity_design[j] * sensitivity;
      target += anchor_log_likelihood(anchor_counts[j], alpha, own_thresholds);

      // Shared error: the chance of perceiving each theta as each quality.
      real own_scale = shared_index[j] ? sqrt(1 - most_shared * Phi(shared_probit[shared_index[j]])) : 1;
      vector[2 * n_steps + 2] cdf = bridge_distribution(alpha * lattice_steps, own_scale);
      matrix[n_theta, n_perceived] perception
        = to_matrix(cdf[lattice_high] - cdf[lattice_low], n_theta, n_perceived);
      table[ : , first : last]
        = perception * pattern_likelihood(pattern_counts[ : , first : last], perceived, alpha, own_thresholds,
                                          shift, own_scale, threshold_of, condition_of);
    }

    // Answers: integrate out the answer term, then the pair term, then the question term.
    real level_sd = n_question_nodes > 1 ? hypot(question_sd, pair_sd) : pair_sd;
    vector[n_level_nodes] level = rep_vector(level_sd, n_level_nodes) .* level_nodes;
    matrix[n_question_nodes, n_level_nodes] level_weights
      = normal_weights(rep_vector(question_sd, n_question_nodes) .* question_nodes, level', pair_sd);
    for (dataset in 1 : n_datasets) {
      int round1 = group_start[cell_start[dataset]];
      int n_questions = text_start[round1 + 1] - text_start[round1];
      matrix[n_question_nodes, n_questions] given_question
        = rep_matrix(1 + 0 * answer_sd, n_question_nodes, n_questions);
      for (cell in cell_start[dataset] : cell_start[dataset + 1] - 1) {
        int from = selection_start[cell];
        int to = selection_start[cell + 1] - 1;
        matrix[n_level_nodes, n_questions] given_level;
        for (g in group_start[cell] : group_start[cell + 1] - 1) {
          int first = text_start[g];
          int last = text_start[g + 1] - 1;
          int is_round1 = g == group_start[cell];
          int selected = is_round1 && from <= to;
          real mu = sum(arm_mean[g : g]);
          array[panel_size[g], last - first + 1] int patterns
            = text_pattern[panel[g, 1 : panel_size[g]], first : last];
          matrix[n_theta, last - first + 1] given_theta = panel_likelihood(table, patterns);
          vector[n_level_nodes] centers = (selected ? round1_loading : 1) * level + mu;
          matrix[n_level_nodes, n_theta] weights
            = normal_weights(clamp(centers, lowest_center, highest_center), theta,
                             selected ? round1_sd : answer_sd);
          if (selected) {
            vector[n_theta] distance = (theta' - mu) / square(round1_sd);
            row_vector[n_questions] shift = selection[from : to] * changed[from : to, 1 : n_questions];
            given_level = selected_likelihood(weights, given_theta, distance, shift, most_tilt);
          } else if (is_round1) {
            given_level = weights * given_theta;
          } else if (last - first + 1 == n_questions) {
            given_level = given_level .* (weights * given_theta);
          } else { // only some questions have a text of their own in this arm
            given_level[ : , text_question[first : last]]
              = given_level[ : , text_question[first : last]] .* (weights * given_theta);
          }
        }
        // Each cell's own marginal is taken out, so that any number of generators can be multiplied.
        matrix[n_question_nodes, n_questions] of_cell = level_weights * given_level;
        row_vector[n_questions] marginal = question_weights' * of_cell;
        target += sum(log(marginal));
        given_question = given_question .* diag_post_multiply(of_cell, inv(marginal));
      }
      target += sum(log(question_weights' * given_question));
    }
  }
}
