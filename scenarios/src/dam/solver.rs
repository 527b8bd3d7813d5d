//! Solves one dam for any number of wraparound lengths.

use fem3d::{Boundary, Flow, Mesh, MeshError, Problem, ProblemError, Series, SolveError};

use super::guess::{Heads, Layout};
use super::mesh::DamSection;
use super::{Dam, ProbeReading};
use crate::{RefineError, check_refine};

/// Why a dam was not solved.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum DamError {
    /// The refinement is out of range.
    #[error(transparent)]
    Refine(#[from] RefineError),
    /// The mesh would be past the limit.
    #[error(
        "the mesh would have {tetrahedra} tetrahedra, past the limit of {}; use a smaller --refine or simpler zones",
        DamSolver::MOST_TETRAHEDRA
    )]
    TooLarge {
        /// About how many it would have.
        tetrahedra: usize,
    },
    /// The wraparound does not fit.
    #[error(
        "a wraparound {length} m long does not fit; it must be from 0 to less than the dam's length, {dam_length} m"
    )]
    Length {
        /// The length asked for.
        length: f64,
        /// The dam's.
        dam_length: f64,
    },
    /// The dam's shape could not be meshed.
    #[error(transparent)]
    Mesh(#[from] MeshError),
    /// A soil or water level is impossible.
    #[error(transparent)]
    Problem(#[from] ProblemError),
    /// The flow did not converge.
    #[error(transparent)]
    Solve(#[from] SolveError),
}

impl DamError {
    /// Whether the request was wrong, rather than the solve a failure.
    pub fn is_bad_input(&self) -> bool {
        !matches!(self, Self::Mesh(_) | Self::Solve(_))
    }
}

/// The flow through a dam with one wraparound.
#[derive(Clone, Debug)]
pub struct DamFlow {
    /// The wraparound's length; 0 for none.
    pub length: f64,
    /// The whole field.
    pub flow: Flow,
    /// One for each of [`Dam::all_probes`].
    pub probes: Vec<ProbeReading>,
}

/// A dam's section mesh and baseline, from which to solve it with wraparounds.
#[derive(Clone, Debug)]
pub struct DamSolver {
    dam: Dam,
    section: DamSection,
    baseline: DamFlow,
    /// Of the section alone, as if far from any concrete.
    far_field: Vec<f64>,
    /// The last solution with a wraparound.
    last: Option<Heads>,
}

impl DamSolver {
    /// Meshes larger than this are refused. That is a `refine` of about 5.
    pub const MOST_TETRAHEDRA: usize = 20_000_000;

    /// Meshes a valid dam, with every element size divided by `refine`, and solves it with no
    /// wraparound.
    pub fn new(dam: &Dam, refine: f64) -> Result<Self, DamError> {
        check_refine(refine)?;
        let section = DamSection::new(dam, refine);
        layout(dam, &section, dam.wraparound.length)?;
        let levels = [dam.reservoir_level, dam.tailwater_level].map(Series::constant);
        let plane = pose(dam, &section.section.plane_mesh()?, levels)?.solve_steady()?;
        let far_field = plane.heads()[..section.section.points.len()].to_vec();
        let layout = layout(dam, &section, 0.0)?;
        let guess = layout.guess(&section, &far_field, None);
        let flow = solve(dam, &section, &layout, &guess)?;
        Ok(Self {
            baseline: read(dam, 0.0, flow, None),
            dam: dam.clone(),
            section,
            far_field,
            last: None,
        })
    }

    /// The dam with no wraparound.
    pub fn baseline(&self) -> &DamFlow {
        &self.baseline
    }

    /// The dam with a wraparound of `length`, whatever its own. It starts from the last solution,
    /// so it is quickest when lengths come in order.
    pub fn solve(&mut self, length: f64) -> Result<DamFlow, DamError> {
        let layout = layout(&self.dam, &self.section, length)?;
        if layout.length == 0.0 {
            return Ok(self.baseline.clone());
        }
        let guess = layout.guess(&self.section, &self.far_field, self.last.as_ref());
        let flow = solve(&self.dam, &self.section, &layout, &guess)?;
        self.last = Some(layout.remember(&self.section, &flow, &self.far_field));
        Ok(read(&self.dam, length, flow, Some(&self.baseline)))
    }
}

/// The dam with its own wraparound, under the given reservoir and tailwater levels. Nothing is solved.
pub(super) fn problem(dam: &Dam, refine: f64, levels: [Series; 2]) -> Result<Problem, DamError> {
    check_refine(refine)?;
    let section = DamSection::new(dam, refine);
    let layout = layout(dam, &section, dam.wraparound.length)?;
    let mesh = section.extrude(&layout.planes, layout.length)?;
    Ok(pose(dam, &mesh, levels)?)
}

fn layout(dam: &Dam, section: &DamSection, length: f64) -> Result<Layout, DamError> {
    if !(0.0..dam.length).contains(&length) {
        let dam_length = dam.length;
        return Err(DamError::Length { length, dam_length });
    }
    let length = if dam.wraparound.width > 0.0 {
        length
    } else {
        0.0
    };
    let planes = section.planes(dam, length);
    let tetrahedra = 3 * section.section.triangles.len() * (planes.len() - 1);
    if tetrahedra > DamSolver::MOST_TETRAHEDRA {
        return Err(DamError::TooLarge { tetrahedra });
    }
    Ok(Layout { length, planes })
}

fn solve(
    dam: &Dam,
    section: &DamSection,
    layout: &Layout,
    guess: &[f64],
) -> Result<Flow, DamError> {
    let mesh = section.extrude(&layout.planes, layout.length)?;
    let levels = [dam.reservoir_level, dam.tailwater_level].map(Series::constant);
    let problem = pose(dam, &mesh, levels)?;
    Ok(problem.solve_steady_from(guess)?)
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

pub(super) fn read(dam: &Dam, length: f64, flow: Flow, baseline: Option<&DamFlow>) -> DamFlow {
    let probes = dam.all_probes().into_iter().enumerate();
    let probes = probes.map(|(index, probe)| {
        probe.read(dam, &flow, baseline.map(|baseline| &baseline.probes[index]))
    });
    DamFlow {
        length,
        probes: probes.collect(),
        flow,
    }
}
