//! Points along a rational B-spline.

use dxf::entities::Spline;
use nalgebra::Vector4;

const CHORDS_PER_SPAN: u32 = 12;
const HIGHEST_DEGREE: usize = 11;

/// `None` unless its control points and knots define it.
pub(super) fn points(spline: &Spline) -> Option<Vec<dxf::Point>> {
    let degree = usize::try_from(spline.degree_of_curve).ok()?;
    let (knots, count) = (&spline.knot_values, spline.control_points.len());
    if !(1..=HIGHEST_DEGREE).contains(&degree)
        || count <= degree
        || knots.len() != count + degree + 1
    {
        return None;
    }
    let control = |index: usize| {
        let dxf::Point { x, y, z } = spline.control_points[index];
        Vector4::new(x, y, z, 1.0) * spline.weight_values.get(index).copied().unwrap_or(1.0)
    };
    // De Boor's recurrence.
    let at = |span: usize, share: f64| {
        let t = knots[span] + share * (knots[span + 1] - knots[span]);
        let mut row: Vec<_> = (span - degree..=span).map(control).collect();
        for round in 1..=degree {
            for j in (round..=degree).rev() {
                let (low, high) = (knots[span + j - degree], knots[span + j + 1 - round]);
                row[j] = row[j - 1].lerp(&row[j], (t - low) / (high - low));
            }
        }
        let point = row[degree] / row[degree].w;
        dxf::Point::new(point.x, point.y, point.z)
    };
    let spans = (degree..count).filter(|&span| knots[span + 1] > knots[span]);
    let start = at(spans.clone().next()?, 0.0);
    let shares = (1..=CHORDS_PER_SPAN).map(|step| f64::from(step) / f64::from(CHORDS_PER_SPAN));
    let rest = spans.flat_map(|span| shares.clone().map(move |share| at(span, share)));
    Some(std::iter::once(start).chain(rest).collect())
}
