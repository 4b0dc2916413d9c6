unsigned step(unsigned X) { return X % 2 ? 3 * X + 1 : X / 2; }
