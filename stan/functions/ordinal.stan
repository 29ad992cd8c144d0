/**
 * Log probabilities of the ratings under an ordered-logistic model.
 *
 * @param above Location minus threshold: a row per location, and a column per threshold and
 *   condition, with the condition running fastest.
 * @param gaps The distances between neighbouring thresholds, repeated in the same order. With two
 *   ratings there are none.
 * @return A row per location, and a column per rating and condition.
 */
matrix rating_log_probabilities(matrix above, row_vector gaps) {
  int n = cols(above);
  int C = n - cols(gaps); // conditions
  matrix[rows(above), n] log_at_most = -log(1 + exp(above));
  matrix[rows(above), n + C] result;
  result[ : , 1 : C] = log_at_most[ : , 1 : C];
  result[ : , C + 1 : n + C] = above + log_at_most;
  if (n > C) {
    result[ : , C + 1 : n] = result[ : , C + 1 : n] + log_at_most[ : , C + 1 : n]
                             + ones_vector(rows(above)) * log1m_exp(-gaps);
  }
  return result;
}
