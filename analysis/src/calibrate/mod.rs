//! Fits a model's uncertain values to its readings, and judges each instrument.
