//! Saturated-unsaturated flow on linear tetrahedra.
