/**
 * Log probabilities of the five ratings under an ordered-logistic model.
 *
 * @param above Location minus threshold: a row per location, and a column per threshold and
 *   condition, with the condition running fastest.
 * @param gaps The three distances between neighbouring thresholds, repeated in the same order.
 * @return A row per location, and a column per rating and condition.
 */
matrix rating_log_probabilities(matrix above, row_vector gaps) {
  int C = cols(above) %/% 4;
  matrix[rows(above), 4 * C] log_at_most = -log(1 + exp(above));
  matrix[rows(above), 5 * C] result;
  result[ : , 1 : C] = log_at_most[ : , 1 : C];
  result[ : , C + 1 : 5 * C] = above + log_at_most;
  result[ : , C + 1 : 4 * C] = result[ : , C + 1 : 4 * C] + log_at_most[ : , C + 1 : 4 * C]
                               + ones_vector(rows(above)) * log1m_exp(-gaps);
  return result;
}
