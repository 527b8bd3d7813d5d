//! Physics-informed networks for the free surface in a rectangular dam.
