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
