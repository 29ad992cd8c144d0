// "Ratings" in docs/latent-model.md: what one judge says of a text of quality theta.

/**
 * Log likelihood of a judge's ratings of the anchors, whose theta is -1.5 and 1.5.
 *
 * @param counts A row for the wrong and for the correct anchors, and a column per rating.
 * @param alpha The judge's discrimination.
 */
real anchor_log_likelihood(data matrix counts, real alpha, row_vector thresholds) {
  int n = cols(thresholds);
  matrix[2, n] above = [-1.5, 1.5]' * rep_row_vector(alpha, n) - rep_matrix(thresholds, 2);
  return sum(counts .* rating_log_probabilities(above, thresholds[2 : n] - thresholds[1 : n - 1]));
}

/**
 * Distribution function of the bridge distribution (Wang and Louis, Biometrika 2003) on a lattice.
 *
 * A bridge variable plus `own_scale` times a standard logistic one is standard logistic, so an
 * error can be split into a shared part and an own part without changing any single rating's model.
 *
 * @param steps The lattice's positive points, evenly spaced.
 * @param own_scale In (0, 1]. At 1 all the mass is on zero.
 * @return 0, then the mass up to each of the lattice's 2 * size(steps) + 1 points.
 */
vector bridge_distribution(vector steps, real own_scale) {
  vector[rows(steps)] side
    = steps[1] * sin(pi() * own_scale) / (2 * pi() * own_scale) * inv(cosh(steps) + cos(pi() * own_scale));
  return cumulative_sum(append_row(append_row(0, reverse(side)), append_row(1 - 2 * sum(side), side)));
}

/**
 * Likelihood of each pattern of a judge's ratings, given the quality that it perceives: theta plus
 * the error that all its ratings of the text share.
 *
 * The location is alpha * perceived + shift. Each rating's probability is multiplied by e, a
 * constant that keeps long products away from underflow.
 *
 * @param counts A row per rating and condition, and a column per pattern.
 * @param shift For each condition: 0 if blind, else lambda + gamma * d.
 * @param own_scale The scale of the logistic error that each rating has to itself.
 * @param threshold_of, condition_of Every pair of the two, with the condition running fastest.
 * @return A row per perceived quality, and a column per pattern.
 */
matrix pattern_likelihood(data matrix counts, data vector perceived, real alpha, row_vector thresholds,
                          vector shift, real own_scale, array[] int threshold_of, array[] int condition_of) {
  int n = cols(thresholds);
  row_vector[n - 1] gaps = thresholds[2 : n] - thresholds[1 : n - 1];
  matrix[rows(perceived), size(threshold_of)] above
    = perceived * rep_row_vector(alpha / own_scale, size(threshold_of))
      + rep_matrix((shift[condition_of]' - thresholds[threshold_of]) / own_scale, rows(perceived));
  matrix[rows(perceived), rows(counts)] log_probabilities
    = rating_log_probabilities(above, gaps[threshold_of[1 : (n - 1) * rows(shift)]] / own_scale) + 1;
  return exp(log_probabilities * counts);
}
