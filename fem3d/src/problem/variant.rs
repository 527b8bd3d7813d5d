//! Changes to a problem that leave its mesh alone.

use std::sync::Arc;

use super::builder::{check_soil, check_thickness, uniform_rule};
use super::{Posed, Problem, regime};
use crate::discrete::{BoundaryPatch, Ground, Network};
use crate::soil::check_ks;
use crate::{Boundary, ProblemError, Series, Soil};

/// Collects changes to a problem, which apply in the order given; see [`Problem::variant`].
///
/// New soils or contacts cost one pass over the elements, and new boundary values none. The result
/// is that of a problem built afresh, with the same tolerance and watcher. A variant of
/// [`Flow::problem`](crate::Flow::problem) also reads obtuse links as that flow's solve did, so that
/// its results vary continuously from the flow's.
///
/// ```
/// # use fem3d::{Boundary, Problem, Section, Soil};
/// # let section = Section {
/// #     points: vec![[0.0, 0.0], [10.0, 0.0], [0.0, 2.0], [10.0, 2.0]],
/// #     triangles: vec![[0, 1, 3], [0, 2, 3]],
/// #     regions: vec![("fill".into(), vec![0, 1])],
/// #     edges: vec![("upstream".into(), vec![[0, 2]]), ("downstream".into(), vec![[1, 3]])],
/// # };
/// let problem = Problem::builder(&section.plane_mesh()?)
///     .soil("fill", Soil::SAND)
///     .boundary("upstream", Boundary::WaterLevel(8.0))
///     .boundary("downstream", Boundary::WaterLevel(3.0))
///     .build()?;
/// let flow = problem.solve_steady()?;
///
/// let looser = problem.variant().conductivity("fill", 3.0 * Soil::SAND.ks).build()?;
/// let more = looser.solve_steady_from(flow.heads())?;
/// assert!((more.discharge() / flow.discharge() - 3.0).abs() < 1e-9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Variant<'a> {
    original: &'a Problem,
    /// `None` while it is the original's.
    ground: Option<Ground>,
    patches: Vec<BoundaryPatch>,
    /// The first fault in the changes.
    outcome: Result<(), ProblemError>,
}

impl<'a> Variant<'a> {
    pub(super) fn new(original: &'a Problem) -> Self {
        Self {
            original,
            ground: None,
            patches: original.posed.patches.clone(),
            outcome: Ok(()),
        }
    }

    /// Gives a zone another soil. If its elements have their own conductivities, they all change by
    /// one factor, so that their geometric mean is the soil's.
    pub fn soil(self, zone: &str, soil: Soil) -> Self {
        self.on_ground(|ground| set_soil(ground, ground.zone(zone)?, soil))
    }

    /// The same, for the soil's saturated conductivity alone, m/s.
    pub fn conductivity(self, zone: &str, ks: f64) -> Self {
        self.on_ground(|ground| {
            let index = ground.zone(zone)?;
            let soil = ground.zones[index].soil.clone();
            set_soil(ground, index, Soil { ks, ..soil })
        })
    }

    /// Gives each [element](Problem::element_count) its own saturated horizontal conductivity, m/s.
    /// It keeps the rest of its zone's soil.
    pub fn element_conductivities(self, ks: Vec<f64>) -> Self {
        self.on_ground(|ground| {
            check_elements(ground, &ks)?;
            let mut sums = vec![0.0; ground.zones.len()];
            for (zone, ks) in ground.element_zones().zip(&ks) {
                sums[zone] += (ks / ground.zones[zone].soil.ks).ln();
            }
            let sizes = ground.zone_sizes();
            for ((zone, sum), size) in ground.zones.iter_mut().zip(sums).zip(sizes) {
                zone.soil.ks *= (sum / size.max(1) as f64).exp();
            }
            ground.element_ks = Some(Arc::new(ks));
            Ok(())
        })
    }

    /// Changes the extra thickness of a [contact](crate::ProblemBuilder::contact), which may have
    /// been 0.
    pub fn contact(self, surface: &str, extra_thickness: f64) -> Self {
        self.on_ground(|ground| {
            let (index, mut contacts) = (ground.contact(surface)?, ground.contacts().to_vec());
            let thickness = check_thickness(surface, extra_thickness)?;
            contacts[index].set_thickness(&ground.mesh, thickness)?;
            ground.set_contacts(contacts);
            Ok(())
        })
    }

    /// Replaces the boundary on a surface.
    pub fn boundary(self, surface: &str, boundary: Boundary) -> Self {
        self.varying_boundary(surface, boundary.map(|&value| Series::constant(value)))
    }

    /// Replaces it by one that changes with time.
    pub fn varying_boundary(mut self, surface: &str, boundary: Boundary<Series>) -> Self {
        self.outcome = self.outcome.and_then(|()| {
            let index = self.original.posed.patch(surface)?;
            self.patches[index].rule = uniform_rule(surface, boundary)?;
            Ok(())
        });
        self
    }

    /// Reports the first bad name or value, or sets up the equations.
    pub fn build(self) -> Result<Problem, ProblemError> {
        self.outcome?;
        let (before, patches) = (&*self.original.posed, self.patches);
        let has_same_soils = self.ground.is_none();
        let mut ground = self.ground.unwrap_or_else(|| before.ground.clone());
        let averaging = regime::steady(&ground, &patches);
        let was_at_level = before.ground.is_obtuse_at_level;
        let is_retried = was_at_level
            != regime::is_obtuse_at_level(&before.ground, &before.patches)
            && regime::has_choice(&ground, &patches, averaging);
        ground.is_obtuse_at_level = regime::is_obtuse_at_level(&ground, &patches) ^ is_retried;
        let has_same_rules =
            averaging == before.network.averaging && ground.is_obtuse_at_level == was_at_level;
        let network = if has_same_soils && has_same_rules {
            Arc::clone(&before.network)
        } else {
            Arc::new(Network::new(&ground, averaging, Some(&before.network))?)
        };
        Ok(self.original.with(Posed {
            ground,
            network,
            patches,
        }))
    }

    fn on_ground(mut self, change: impl FnOnce(&mut Ground) -> Result<(), ProblemError>) -> Self {
        let ground = (self.ground).get_or_insert_with(|| self.original.posed.ground.clone());
        self.outcome = self.outcome.and_then(|()| change(ground));
        self
    }
}

fn set_soil(ground: &mut Ground, index: usize, soil: Soil) -> Result<(), ProblemError> {
    check_soil(&ground.zones[index].name, &soil)?;
    if let Some(before) = &ground.element_ks {
        let factor = soil.ks / ground.zones[index].soil.ks;
        let scaled = |(zone, ks): (usize, &f64)| ks * if zone == index { factor } else { 1.0 };
        let after: Vec<_> = (ground.element_zones().zip(before.iter()))
            .map(scaled)
            .collect();
        check_elements(ground, &after)?;
        ground.element_ks = Some(Arc::new(after));
    }
    ground.zones[index].soil = soil;
    Ok(())
}

fn check_elements(ground: &Ground, ks: &[f64]) -> Result<(), ProblemError> {
    let (given, elements) = (ks.len(), ground.element_count());
    if given != elements {
        return Err(ProblemError::ElementCount { given, elements });
    }
    ks.iter().enumerate().try_for_each(|(element, &ks)| {
        check_ks(ks).map_err(|error| {
            let corners = ground.mesh.tetrahedra()[ground.tetrahedra(element).start];
            let at = ground.position(corners[0]);
            ProblemError::Element { element, at, error }
        })
    })
}
