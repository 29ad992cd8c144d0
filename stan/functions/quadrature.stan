/**
 * Quadrature weights for normal distributions on an even grid.
 *
 * Each row sums to one, so a normal that is too narrow for the grid collapses onto the nearest
 * node where its density would grow without bound.
 *
 * @return A row per center, and a column per node.
 */
matrix normal_weights(vector centers, row_vector nodes, real sd) {
  matrix[rows(centers), cols(nodes)] density
    = exp(square(rep_matrix(centers, cols(nodes)) - rep_matrix(nodes, rows(centers))) * (-0.5 / square(sd)));
  return diag_pre_multiply(inv(density * rep_vector(1, cols(nodes))), density);
}

/**
 * Each value, moved into [low, high]. By way of abs, since fmin and fmax would cost every matrix
 * that follows its fast layout.
 */
vector clamp(vector values, data real low, data real high) {
  return 0.5 * (abs(values - low) - abs(values - high)) + 0.5 * (low + high);
}
