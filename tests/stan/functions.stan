// Evaluates the shared Stan functions on given inputs.
functions {
  #include ordinal.stan
  #include quadrature.stan
  #include ratings.stan
}
data {
  int R, N, L;
  matrix[R, 8] above;
  row_vector[6] gaps;
  vector[2] centers;
  row_vector[N] nodes;
  vector[2] sds, own_scales;
  vector[L] steps;
}
generated quantities {
  matrix[R, 10] log_probabilities = rating_log_probabilities(above, gaps);
  array[2] matrix[2, N] weights;
  array[2] vector[2 * L + 2] bridge;
  for (i in 1 : 2) {
    weights[i] = normal_weights(centers, nodes, sds[i]);
    bridge[i] = bridge_distribution(steps, own_scales[i]);
  }
}
