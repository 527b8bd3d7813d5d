//! Solves many variants of one model, which share a mesh where they can.
