//! How far one model differs from another, as the mesh sees it.

use std::mem::discriminant;

use fem3d::{Boundary, Series, Soil};
use meshing::{NamedBoundary, Outline, Probe, Wraparound, Zone};
use scenarios::Model;
use scenarios::model::Geometry;

use crate::AnalysisError;

/// The factors by which a variant may depart from its base, and still share its mesh.
pub(super) const MOST_SHARPENING: f64 = 1.75;
const MOST_ANISOTROPY_CHANGE: f64 = 2.0;
const MOST_CONTRAST_CHANGE: f64 = 100.0;
/// The mesh is graded for a seepage face between two soils that differ by more than this.
const FACE_CONTRAST: f64 = 10.0;

/// Whether the two differ only in what a mesh need not follow: soils, the values on the boundaries,
/// the contact layer, the probes and the wraparound's length.
pub(super) fn has_same_shape(base: &Model, other: &Model) -> bool {
    let is_same_zone = |(a, b): (&Zone, &Zone)| {
        let (soil, outline) = (a.soil.clone(), a.outline.clone());
        is_same_line(&a.outline, &b.outline)
            && *a
                == Zone {
                    soil,
                    outline,
                    ..b.clone()
                }
    };
    let is_same_boundary = |(a, b): (&NamedBoundary, &NamedBoundary)| {
        let (condition, along) = (a.condition.clone(), a.along.clone());
        discriminant(&a.condition) == discriminant(&b.condition)
            && a.along.len() == b.along.len()
            && (a.along.iter().zip(&b.along)).all(|(a, b)| is_same_line(a, b))
            && *a
                == NamedBoundary {
                    condition,
                    along,
                    ..b.clone()
                }
    };
    has_same_wall(base, other)
        && has_same_source(base, other)
        && base.zones.len() == other.zones.len()
        && base.zones.iter().zip(&other.zones).all(is_same_zone)
        && base.boundaries.len() == other.boundaries.len()
        && (base.boundaries.iter().zip(&other.boundaries)).all(is_same_boundary)
        && base.cutoffs == other.cutoffs
        && base.structures == other.structures
        && base.contact.surfaces == other.contact.surfaces
}

/// `model` in the shape of `meshed`, since a dam's ground reaches as far as its soils ask.
pub(crate) fn in_shape_of(meshed: &Model, model: Model) -> Result<Model, AnalysisError> {
    let outlines =
        |model: &Model| Vec::from_iter(model.zones.iter().map(|own| own.outline.clone()));
    if outlines(meshed) == outlines(&model) {
        return Ok(model);
    }
    Ok(model.edited(|parts| {
        let zones = std::mem::replace(&mut parts.zones, meshed.zones.clone());
        for zone in &mut parts.zones {
            let alike = zones.iter().find(|own| own.name == zone.name);
            alike.inspect(|own| zone.soil = own.soil.clone());
        }
        for (boundary, own) in parts.boundaries.iter_mut().zip(&meshed.boundaries) {
            boundary.along.clone_from(&own.along);
        }
    })?)
}

/// Whether the wraparound stands in one place in both, whatever its length.
pub(super) fn has_same_wall(base: &Model, other: &Model) -> bool {
    let wall = |model: &Model| (model.wraparound).map(|own| Wraparound { length: 0.0, ..own });
    wall(base) == wall(other) && base.length() == other.length()
}

fn has_same_source(base: &Model, other: &Model) -> bool {
    match (&base.geometry, &other.geometry) {
        (
            Geometry::Mesh { mesh: a, source },
            Geometry::Mesh {
                mesh: b,
                source: like,
            },
        ) => {
            // Regions that overlap must keep one soil, which only a new problem checks.
            let zones = base
                .zones
                .iter()
                .filter_map(|zone| a.region(&zone.name).ok());
            zones.map(|own| own.tetrahedra.len()).sum::<usize>() == a.tetrahedra().len()
                && (std::ptr::eq(a.nodes(), b.nodes()) || (source.is_some() && source == like))
        }
        (
            Geometry::Section {
                element_size: a, ..
            },
            Geometry::Section {
                element_size: b, ..
            },
        ) => a == b && base.is_axisymmetric() == other.is_axisymmetric(),
        _ => false,
    }
}

/// A dam's default extent is worked out from its soils, and so moves in its last digits.
fn is_same_line(a: &Outline, b: &Outline) -> bool {
    let mut pairs = a.as_flattened().iter().zip(b.as_flattened());
    a.len() == b.len() && pairs.all(|(a, b)| (a - b).abs() <= 1e-10 * a.abs())
}

/// Whether a mesh that was graded for `base` serves `other`, of the same shape, within its own error.
pub(super) fn is_graded_alike(base: &Model, other: &Model) -> bool {
    // The gradient along the concrete peaks at the waterline, which must have a line of the mesh.
    let slack = base.gauge().min(base.net_head(0.0) / 10.0) / 10.0;
    let is_near = |a: f64, b: f64| (a - b).abs() <= slack;
    let is_boundary_alike = |(a, b): (&NamedBoundary, &NamedBoundary)| {
        let values = [a, b].map(|own| own.condition.value().map_or([0.0; 2], Series::range));
        let mut pairs = values[0].into_iter().zip(values[1]);
        match a.is_flux() {
            true => pairs.all(|(a, b)| a.partial_cmp(&0.0) == b.partial_cmp(&0.0)),
            false => pairs.all(|(a, b)| is_near(a, b)),
        }
    };
    let is_probe_alike = |(a, b): (&Probe, &Probe)| {
        a.gauge == b.gauge && a.at.into_iter().zip(b.at).all(|(a, b)| is_near(a, b))
    };
    base.boundaries
        .iter()
        .zip(&other.boundaries)
        .all(is_boundary_alike)
        && base.probes.iter().zip(&other.probes).all(is_probe_alike)
        && other.gauge() >= 0.9 * base.gauge()
        && (base.concrete().is_empty() || MOST_SHARPENING * spread(other) >= spread(base))
        && are_soils_alike(base, other)
}

/// Over about this length the gauge and the contact layer spread the peak at a wall's tip. The mesh
/// there is in proportion.
pub(super) fn spread(model: &Model) -> f64 {
    model.gauge() / 4.0 + model.added_thickness()
}

fn are_soils_alike(base: &Model, other: &Model) -> bool {
    let soils = || (base.zones.iter().zip(&other.zones)).map(|(a, b)| (&a.soil, &b.soil));
    // Only water that is driven through unsaturated soil makes the mesh follow a curve.
    let mut boundaries = base.boundaries.iter();
    let is_driven =
        boundaries.any(|own| own.level().is_none() && own.condition != Boundary::SeepageFace);
    let is_alike = |(a, b): (&Soil, &Soil)| {
        contrast(a.anisotropy, b.anisotropy) <= MOST_ANISOTROPY_CHANGE
            && a.angle == b.angle
            && (!a.dips() || a.anisotropy == b.anisotropy)
            && discriminant(&a.curve) == discriminant(&b.curve)
            && (!is_driven || a.curve == b.curve)
    };
    let keeps_contrast = |(a, b): (&Soil, &Soil), (c, d): (&Soil, &Soil)| {
        let (before, after) = (a.ks / c.ks, b.ks / d.ks);
        let is_new_face =
            contrast(before, 1.0) <= FACE_CONTRAST && contrast(after, 1.0) > FACE_CONTRAST;
        contrast(before, after) <= MOST_CONTRAST_CHANGE && !is_new_face
    };
    soils().all(|one| is_alike(one) && soils().all(|two| keeps_contrast(one, two)))
}

/// The greater over the lesser.
fn contrast(a: f64, b: f64) -> f64 {
    (a / b).max(b / a)
}
