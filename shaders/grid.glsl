// The grid's outline, which the starfield needs too.

// `radius` is the distance from the grid's centre, in extents.
float grid_edge_fade(float radius) {
    return 1.0 - smoothstep(0.55, 1.0, radius);
}
