// "Answers" in docs/latent-model.md: from the ratings of texts to the terms that their thetas share.

/**
 * Likelihood of all the ratings of some texts, whose judges are independent given theta.
 *
 * @param table A row per theta, and a column per pattern.
 * @param patterns A row per judge who rated these texts, holding its pattern for each.
 * @return A row per theta, and a column per text.
 */
matrix panel_likelihood(matrix table, array[,] int patterns) {
  matrix[rows(table), size(patterns[1])] likelihood = table[ : , patterns[1]];
  for (j in 2 : size(patterns)) {
    likelihood = likelihood .* table[ : , patterns[j]];
  }
  return likelihood;
}

/**
 * Likelihood of Round 1's ratings where changed answers are a selected set: theta's mean is shifted
 * by which arms changed the answer.
 *
 * Multiplying a normal density by exp(shift * x / sd^2) moves its mean by that shift, so one set of
 * weights serves every question.
 *
 * @param weights Theta's distribution before the shift: a row per level, and a column per theta.
 * @param likelihood A row per theta, and a column per question.
 * @param distance Each theta less Round 1's mean, divided by sd^2.
 * @param most_tilt The gradient holds ratios of two tilts, which must not overflow.
 * @return A row per level, and a column per question.
 */
matrix selected_likelihood(matrix weights, matrix likelihood, vector distance, row_vector shift,
                           data real most_tilt) {
  matrix[rows(distance), cols(shift)] exponent = distance * shift;
  matrix[rows(distance), cols(shift)] tilt = exp(0.5 * (abs(exponent + most_tilt) - abs(exponent - most_tilt)));
  return (weights * (likelihood .* tilt)) ./ (weights * tilt);
}
