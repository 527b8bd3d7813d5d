//! A network that predicts the length of a wraparound wall.
