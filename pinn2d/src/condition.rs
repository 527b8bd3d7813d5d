//! The free surface's flux condition, ∂φ/∂n = 0, for each way of knowing its normal.
//!
//! Each function gives the flux, and its derivatives by the parts of the head's jet.

use nn::Jet;

/// Across a curve of this slope.
pub(crate) fn flux_across_slope(head: Jet, slope: f64) -> (f64, Jet) {
    let normal = Jet {
        dx: -slope,
        dy: 1.0,
        ..Jet::ZERO
    } * (1.0 + slope * slope).sqrt().recip();
    (head.dot(normal), normal)
}

/// Across the contour of the pressure φ - y through the point.
pub(crate) fn flux_across_contour(head: Jet) -> (f64, Jet) {
    let (across, up) = (head.dx, head.dy - 1.0);
    let size = (across * across + up * up).sqrt().max(f64::EPSILON);
    let turning = 1.0 / size - up / size.powi(3);
    (
        size + up / size,
        Jet {
            dx: across * turning,
            dy: up * turning + 1.0 / size,
            ..Jet::ZERO
        },
    )
}

/// The same, magnified where the pressure's gradient is small.
///
/// Where that gradient vanishes, any curve passes for a streamline, and the surface can creep up the
/// downstream face at almost no cost.
pub(crate) fn guarded_flux_across_contour(head: Jet) -> (f64, Jet) {
    const SMALL_GRADIENT: f64 = 0.3;
    let (flux, by_head) = flux_across_contour(head);
    let gradient = Jet {
        dx: head.dx,
        dy: head.dy - 1.0,
        ..Jet::ZERO
    };
    let size = gradient.dot(gradient).sqrt().max(f64::EPSILON);
    let gain = 1.0 + SMALL_GRADIENT / size;
    (
        flux * gain,
        by_head * gain - gradient * (flux * SMALL_GRADIENT / size.powi(3)),
    )
}
