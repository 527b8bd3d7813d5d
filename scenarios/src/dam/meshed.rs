//! A dam at one resolution, which starts each solve from the best guess that it has.

use fem3d::{Boundary, Flow, Mesh, Problem, ProblemError, Series};

use super::guess::{Guesses, Heads};
use super::mesh::{DamSection, Projection, Swing};
use super::{Dam, DamError, DamTransient};
use crate::check_refine;

/// With more points than this in the section, a solve on a mesh half as fine saves more than it costs.
const STARTS_COARSER: usize = 1500;

#[derive(Clone, Debug)]
pub(super) struct MeshedDam {
    pub dam: Dam,
    pub section: DamSection,
    pub guesses: Guesses,
    coarser: Option<Box<(Self, Projection)>>,
}

impl MeshedDam {
    /// Meshes the section, and solves it as if far from any concrete.
    pub fn new(dam: &Dam, refine: f64) -> Result<Self, DamError> {
        check_refine(refine)?;
        let section = DamSection::new(dam, refine);
        section.layout(dam, dam.wraparound.length)?;
        let problem = pose(dam, &section.plane()?, steady_levels(dam))?;
        let coarser = (section.points().len() > STARTS_COARSER).then(|| {
            let coarser = Self::new(dam, refine / 2.0).ok()?;
            let projection = Projection::new(&coarser.section, &section).ok()?;
            Some(Box::new((coarser, projection)))
        });
        let coarser = coarser.flatten();
        let flow = match coarser.as_deref() {
            Some((coarser, projection)) => problem
                .solve_steady_from(&projection.apply(&coarser.guesses.far_field).repeat(2))?,
            None => problem.solve_steady()?,
        };
        Ok(Self {
            dam: dam.clone(),
            guesses: Guesses::new(flow.heads()[..flow.mesh().independent_nodes()].to_vec()),
            section,
            coarser,
        })
    }

    /// The flow with a wraparound of `length`, and its heads as [`Guesses`] keeps them.
    pub fn solve(&self, length: f64) -> Result<(Flow, Heads), DamError> {
        let mut layout = self.section.layout(&self.dam, length)?;
        if layout.length == 0.0 {
            // With no wall, steady flow is the same on every plane.
            layout.planes = fewest_planes(&self.dam);
        }
        let mut sources = self.guesses.nearest(layout.length);
        let coarse = (self.coarser.as_deref())
            .filter(|_| sources.is_empty() && layout.length > 0.0)
            .and_then(|(coarser, projection)| {
                Some(coarser.solve(length).ok()?.1.projected(projection))
            });
        sources.extend(coarse.iter().map(|heads| (1.0, heads)));
        let guess = self
            .guesses
            .guess(&self.dam, &self.section, &layout, &sources);
        let mesh = self.section.extrude(&layout)?;
        let flow = pose(&self.dam, &mesh, steady_levels(&self.dam))?.solve_steady_from(&guess)?;
        let heads = self.guesses.read(&self.section, layout, &flow);
        Ok((flow, heads))
    }
}

/// The dam with its own wraparound, under the given reservoir and tailwater levels. Nothing is solved.
pub(super) fn problem(dam: &Dam, refine: f64, levels: &DamTransient) -> Result<Problem, DamError> {
    check_refine(refine)?;
    let section = DamSection::for_swing(dam, refine, Swing::new(dam, levels));
    let mut layout = section.layout(dam, dam.wraparound.length)?;
    // A contact layer answers a change sooner than the soil beside it does.
    if layout.length == 0.0 && dam.contact_thickness() == 0.0 {
        layout.planes = fewest_planes(dam);
    }
    let mesh = section.extrude(&layout)?;
    let series = [levels.reservoir.clone(), levels.tailwater.clone()];
    Ok(pose(dam, &mesh, series)?)
}

fn fewest_planes(dam: &Dam) -> Vec<f64> {
    vec![0.0, 0.5 * dam.length, dam.length]
}

fn steady_levels(dam: &Dam) -> [Series; 2] {
    [dam.reservoir_level, dam.tailwater_level].map(Series::constant)
}

fn pose(
    dam: &Dam,
    mesh: &Mesh,
    [reservoir, tailwater]: [Series; 2],
) -> Result<Problem, ProblemError> {
    let mut builder = Problem::builder(mesh);
    for (region, soil) in dam.soils() {
        builder = builder.soil(region, soil.clone());
    }
    for surface in mesh.surfaces() {
        builder = match surface.name.as_str() {
            Dam::CONTACT => builder.contact(Dam::CONTACT, dam.contact_thickness()),
            Dam::UPSTREAM => {
                builder.varying_boundary(Dam::UPSTREAM, Boundary::WaterLevel(reservoir.clone()))
            }
            outlet => builder.varying_boundary(outlet, Boundary::WaterLevel(tailwater.clone())),
        };
    }
    builder.build()
}
