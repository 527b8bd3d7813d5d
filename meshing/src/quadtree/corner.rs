//! How singular the flow is where segments meet.
//!
//! Near a corner the head varies as `r^λ`. Below λ = 1 the gradient is unbounded there, and the
//! mesh must be graded: λ is 1/2 at the tip of a sheet pile or a drain, and 2/3 at a square notch.
//! A solution `r^λ f(θ)` turns the pair (head, stream function) through the angle λω in each wedge of
//! soil, so λ is the least exponent that takes the condition on the first ray to that on the last.

/// What holds on a ray from the corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Ray {
    FixedHead,
    Closed,
    /// Soil on both sides.
    Open,
}

/// The soil between a ray and the next one anticlockwise.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wedge {
    pub starts_at: Ray,
    /// The angle, measured where the soil is isotropic.
    pub angle: f64,
    /// The geometric mean of the two conductivities; `None` outside the model.
    pub conductivity: Option<f64>,
}

/// The exponent of a corner with these wedges all the way around it, from 0.5 up to 1 where the flow
/// is smooth. Stronger singularities count as 0.5.
pub(super) fn exponent(wedges: &[Wedge]) -> f64 {
    let around = |start: usize| wedges.iter().cycle().skip(start).take(wedges.len());
    if wedges.iter().all(|wedge| wedge.starts_at == Ray::Open) {
        // The pair comes back to itself where the trace of the whole turn rises through 2.
        let turned =
            |pair, exponent| around(0).fold(pair, |pair, wedge| wedge.turn(pair, exponent));
        return least(|exponent| {
            turned([1.0, 0.0], exponent)[0] + turned([0.0, 1.0], exponent)[1] > 2.0
        });
    }
    let fans = (0..wedges.len()).filter(|&start| {
        wedges[start].starts_at != Ray::Open && wedges[start].conductivity.is_some()
    });
    let fan_exponent = |start: usize| {
        let count = 1 + around(start)
            .skip(1)
            .take_while(|wedge| wedge.starts_at == Ray::Open)
            .count();
        let first = if wedges[start].starts_at == Ray::FixedHead {
            [0.0, 1.0]
        } else {
            [1.0, 0.0]
        };
        let must_vanish =
            usize::from(wedges[(start + count) % wedges.len()].starts_at == Ray::Closed);
        let last = |exponent| {
            around(start)
                .take(count)
                .fold(first, |pair, wedge| wedge.turn(pair, exponent))[must_vanish]
        };
        let at_first = last(1e-9);
        least(|exponent| last(exponent) * at_first <= 0.0)
    };
    fans.map(fan_exponent).fold(1.0, f64::min)
}

/// The least exponent on a grid for which `is_past_root` holds.
fn least(is_past_root: impl Fn(f64) -> bool) -> f64 {
    // Offset a little, so that a root at a round number is passed whatever the rounding.
    let root = (1..50)
        .map(|step| f64::from(step) / 50.0)
        .find(|exponent| is_past_root(exponent + 1e-4));
    root.unwrap_or(1.0).max(0.5)
}

impl Wedge {
    fn turn(&self, [head, stream]: [f64; 2], exponent: f64) -> [f64; 2] {
        let (sin, cos) = (exponent * self.angle).sin_cos();
        let conductivity = self.conductivity.unwrap_or(1.0);
        [
            head * cos + stream * sin / conductivity,
            stream * cos - head * sin * conductivity,
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::Ray::*;
    use super::*;

    fn of(wedges: &[(Ray, f64, Option<f64>)]) -> f64 {
        let wedge = |&(starts_at, degrees, conductivity): &(Ray, f64, _)| Wedge {
            starts_at,
            angle: degrees.to_radians(),
            conductivity,
        };
        exponent(&wedges.iter().map(wedge).collect::<Vec<_>>())
    }

    #[test]
    fn finds_the_textbook_exponents() {
        let soil = Some(1e-6);
        assert_eq!(of(&[(Closed, 360.0, soil)]), 0.5);
        assert_eq!(of(&[(FixedHead, 180.0, soil), (Closed, 180.0, None)]), 0.5);
        assert_eq!(of(&[(Closed, 270.0, soil), (Closed, 90.0, None)]), 0.68);
        assert_eq!(of(&[(FixedHead, 90.0, soil), (Closed, 270.0, None)]), 1.0);
        assert_eq!(of(&[(Open, 90.0, soil), (Open, 270.0, soil)]), 1.0);
    }

    #[test]
    fn a_tight_inclusion_is_a_notch() {
        assert_eq!(
            of(&[(Open, 90.0, Some(1e-12)), (Open, 270.0, Some(1e-4))]),
            0.68
        );
        assert_eq!(
            of(&[
                (Closed, 90.0, Some(1e-9)),
                (Open, 90.0, Some(1e-4)),
                (Closed, 180.0, None)
            ]),
            1.0
        );
    }
}
