//! The crate through its public interface.

mod exact;

fn dam(reservoir: f64, width: f64, tailwater: f64) -> pinn2d::RectangularDam {
    pinn2d::RectangularDam::new(reservoir, width, tailwater).unwrap()
}
