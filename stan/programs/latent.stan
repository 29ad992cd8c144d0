// Ratings of answers whose quality has a question, a question x generator and an answer term.
// All three are integrated out on grids, as is the error that a judge's ratings of one text share,
// so the number of parameters does not grow with the questions. See docs/latent-model.md.
//
// The likelihood is written in whole-matrix operations, which stanc --O1 differentiates without a
// node per element. `stanc --O1 --debug-mem-patterns` must show its large matrices as SoA.
functions {
  #include ordinal.stan
  #include quadrature.stan
}
data {
  int<lower=0, upper=1> priors_only;
  real<lower=0> sd_floor;
  real<lower=0, upper=1> most_shared;

  // Judges. A condition is blind (the first), or informed under one arm.
  int<lower=1> J, C;
  int<lower=0> n_leniency, n_sensitivity, n_shared;
  array[J] matrix[C, n_leniency] leniency_design;
  array[J] matrix[C, n_sensitivity] sensitivity_design;
  array[J] int<lower=0, upper=n_shared> shared_index; // 0: the judge rates no text twice
  array[J] matrix[2, 5] anchor_counts; // wrong, then correct

  // A pattern is all that one judge said of one text. Each distinct one is computed once.
  int<lower=1> P;
  array[J + 1] int pattern_start;
  matrix[5 * C, P] pattern_counts;

  // Datasets hold cells (one a generator), cells hold groups (one an arm), groups hold texts.
  // A cell's first group is Round 1, with a text for each of the dataset's questions.
  int<lower=1> D, K, G, N;
  array[D + 1] int cell_start;
  array[K + 1] int group_start;
  array[G + 1] int text_start;
  array[N] int text_question;
  array[J, N] int<lower=1, upper=P> text_pattern;
  array[G] int<lower=1, upper=J> panel_size;
  array[G, J] int panel;
  matrix[G, G] prior_pull; // takes arm means to the centers of their priors

  // Which arms changed each Round 1 answer, centered within the cell.
  int<lower=0> n_selection, most_questions;
  array[K + 1] int selection_start;
  matrix[n_selection, most_questions] changed;

  // The grids. Pair and question nodes are in standard deviations.
  int<lower=1> T, M, U, Z, L;
  row_vector[T] answer_nodes;
  real most_tilt; // the gradient holds ratios of two tilts, which must not overflow
  real lowest_center, highest_center; // further from the nodes, every weight would underflow
  vector[M] pair_nodes;
  vector[U] question_nodes;
  vector[Z] perceived_nodes;
  vector[L] lattice_steps;
  array[T * Z] int lattice_low, lattice_high;
}
transformed data {
  vector[2] anchor_quality = [-1.5, 1.5]';
  vector[U] question_weights = softmax(-0.5 * square(question_nodes));
  array[4 * C] int threshold_of, condition_of;
  for (i in 1 : 4 * C) {
    threshold_of[i] = (i - 1) %/% C + 1;
    condition_of[i] = (i - 1) % C + 1;
  }
}
parameters {
  vector[G] arm_mean;
  row_vector[n_selection] selection;
  real<lower=0> round1_loading;
  real<lower=2 * sd_floor> round1_sd; // the higher floor keeps `tilt` in bounds
  real<lower=sd_floor> question_sd, pair_sd, answer_sd;
  vector<lower=0>[J] discrimination;
  array[J] ordered[4] cutpoints;
  vector[n_leniency] leniency;
  vector[n_sensitivity] sensitivity;
  // The shared part of a judge's error variance is uniform. Where it is near zero, its probit mixes
  // several times faster than its logit, whose tail is exponential.
  vector[n_shared] shared_probit;
}
model {
  arm_mean ~ normal(prior_pull * arm_mean, 1.5);
  selection ~ normal(0, 1);
  round1_loading ~ lognormal(0, 0.4);
  round1_sd - 2 * sd_floor ~ lognormal(log(0.3), 0.7);
  shared_probit ~ std_normal();
  [question_sd, pair_sd, answer_sd] ~ lognormal(log(0.6), 0.5);
  discrimination ~ lognormal(0, 0.5);
  leniency ~ normal(0, 1);
  sensitivity ~ normal(0, 1);
  for (j in 1 : J) {
    cutpoints[j] ~ normal([-3, -1, 1, 3]', 2);
  }

  if (!priors_only) {
    // Each pattern's likelihood at each quality.
    matrix[T, P] table;
    for (j in 1 : J) {
      int first = pattern_start[j];
      int last = pattern_start[j + 1] - 1;
      real slope = sum(discrimination[j : j]);
      row_vector[4] cuts = cutpoints[j]';
      row_vector[3] gaps = cuts[2 : 4] - cuts[1 : 3];
      matrix[2, 4] anchors_above = anchor_quality * rep_row_vector(slope, 4) - rep_matrix(cuts, 2);
      target += sum(anchor_counts[j] .* rating_log_probabilities(anchors_above, gaps));

      real own_scale = shared_index[j] ? sqrt(1 - most_shared * Phi(shared_probit[shared_index[j]])) : 1;
      vector[C] shift = leniency_design[j] * leniency + sensitivity_design[j] * sensitivity;
      matrix[Z, 4 * C] above
        = perceived_nodes * rep_row_vector(slope / own_scale, 4 * C)
          + rep_matrix((shift[condition_of]' - cuts[threshold_of]) / own_scale, Z);
      // Adding 1 for each rating, a constant, keeps long products away from underflow.
      matrix[Z, 5 * C] log_probabilities
        = rating_log_probabilities(above, gaps[threshold_of[1 : 3 * C]] / own_scale) + 1;
      vector[2 * L + 2] cdf = bridge_distribution(slope * lattice_steps, own_scale);
      matrix[T, Z] perception = to_matrix(cdf[lattice_high] - cdf[lattice_low], T, Z);
      table[ : , first : last] = perception * exp(log_probabilities * pattern_counts[ : , first : last]);
    }

    real level_sd = U > 1 ? hypot(question_sd, pair_sd) : pair_sd;
    vector[M] levels = rep_vector(level_sd, M) .* pair_nodes;
    matrix[U, M] pair_weights = normal_weights(rep_vector(question_sd, U) .* question_nodes, levels', pair_sd);
    for (d in 1 : D) {
      int Q = text_start[group_start[cell_start[d]] + 1] - text_start[group_start[cell_start[d]]];
      matrix[U, Q] question_likelihood = rep_matrix(1 + 0 * answer_sd, U, Q);
      for (k in cell_start[d] : cell_start[d + 1] - 1) {
        matrix[M, Q] pair_likelihood;
        for (g in group_start[k] : group_start[k + 1] - 1) {
          int first = text_start[g];
          int last = text_start[g + 1] - 1;
          matrix[T, last - first + 1] likelihood = table[ : , text_pattern[panel[g, 1], first : last]];
          for (j in 2 : panel_size[g]) {
            likelihood = likelihood .* table[ : , text_pattern[panel[g, j], first : last]];
          }
          real center = sum(arm_mean[g : g]);
          // Knowing which arms changed a Round 1 answer explains part of its variance.
          int selected = g == group_start[k] && selection_start[k] < selection_start[k + 1];
          vector[M] centers = (selected ? round1_loading : 1) * levels + center;
          // Clamped by way of abs, since fmin and fmax would cost the matrices their fast layout.
          centers = 0.5 * (abs(centers - lowest_center) - abs(centers - highest_center))
                    + 0.5 * (lowest_center + highest_center);
          matrix[M, T] weights = normal_weights(centers, answer_nodes, selected ? round1_sd : answer_sd);
          if (g > group_start[k] && last - first + 1 == Q) {
            pair_likelihood = pair_likelihood .* (weights * likelihood);
          } else if (g > group_start[k]) {
            pair_likelihood[ : , text_question[first : last]]
              = pair_likelihood[ : , text_question[first : last]] .* (weights * likelihood);
          } else if (!selected) {
            pair_likelihood = weights * likelihood;
          } else {
            // Multiplying a normal density by exp(shift * x / sd^2) moves its mean by that shift.
            int from = selection_start[k];
            int to = selection_start[k + 1] - 1;
            matrix[T, Q] exponent = ((answer_nodes' - center) / square(round1_sd))
                                    * (selection[from : to] * changed[from : to, 1 : Q]);
            matrix[T, Q] tilt = exp(0.5 * (abs(exponent + most_tilt) - abs(exponent - most_tilt)));
            pair_likelihood = (weights * (likelihood .* tilt)) ./ (weights * tilt);
          }
        }
        // Each pair's own marginal is taken out, so that any number of generators can be multiplied.
        matrix[U, Q] given_question = pair_weights * pair_likelihood;
        row_vector[Q] marginal = question_weights' * given_question;
        target += sum(log(marginal));
        question_likelihood = question_likelihood .* diag_post_multiply(given_question, inv(marginal));
      }
      target += sum(log(question_weights' * question_likelihood));
    }
  }
}
