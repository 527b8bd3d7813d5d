//! Why a problem cannot be posed, or was not solved.

use crate::{Point, SoilError, UnknownName};

/// Why soils and boundaries do not make a [`Problem`](crate::Problem).
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ProblemError {
    /// A name is not in the mesh, or in the problem.
    #[error(transparent)]
    UnknownName(#[from] UnknownName),
    /// A soil is not physically possible.
    #[error("the soil of \"{region}\": {error}")]
    Soil {
        /// The region that it was given to.
        region: String,
        /// What is wrong with it.
        error: SoilError,
    },
    /// An element's own conductivity is not physically possible.
    #[error("element {element} (from 0), at {at:.3?}: {error}")]
    Element {
        /// Its index.
        element: usize,
        /// One of its corners.
        at: Point,
        /// What is wrong with it.
        error: SoilError,
    },
    /// The elements were given too many conductivities, or too few.
    #[error("there are {given} conductivities for {elements} elements; give one for each")]
    ElementCount {
        /// How many were given.
        given: usize,
        /// [`Problem::element_count`](crate::Problem::element_count).
        elements: usize,
    },
    /// Part of the mesh has no soil.
    #[error("{} has no soil, at {at:.3?}; give every region one", .region.as_ref().map_or("a part of the mesh in no region".to_owned(), |name| format!("region \"{name}\"")))]
    NoSoil {
        /// A region that holds the part, if any does.
        region: Option<String>,
        /// A node of the part.
        at: Point,
    },
    /// Two overlapping regions were given different soils.
    #[error("regions \"{}\" and \"{}\" overlap at {at:.3?} but have different soils; give a soil to one only", .regions[0], .regions[1])]
    TwoSoils {
        /// Their names.
        regions: [String; 2],
        /// A node of the overlap.
        at: Point,
    },
    /// A surface was given two boundaries.
    #[error("surface \"{surface}\" has two boundaries; keep one")]
    TwoBoundaries {
        /// Its name.
        surface: String,
    },
    /// A boundary's value or a contact's thickness is not a usable number.
    #[error(
        "the value on surface \"{surface}\" is {value}; give a number within 1e9 in SI units, and a contact's thickness as 0 or more"
    )]
    BadValue {
        /// The surface's name.
        surface: String,
        /// The value.
        value: f64,
    },
    /// A contact's triangle, or one that takes rain or drains freely, is not a face of any tetrahedron.
    #[error(
        "surface \"{surface}\" is not on the faces of the mesh at {at:.3?}; mesh the two together"
    )]
    DetachedContact {
        /// The surface's name.
        surface: String,
        /// A corner of the triangle.
        at: Point,
    },
    /// The limit of evaporation is no suction, or beyond the soils' curves.
    #[error(
        "`driest` on surface \"{surface}\" is {value}; give a pressure head from -1e5 to -0.001 m"
    )]
    BadDriest {
        /// The surface's name.
        surface: String,
        /// The value.
        value: f64,
    },
    /// Nothing can fall through a boundary.
    #[error("boundary \"{surface}\" has no part that faces {way}, so {effect}")]
    FacesAway {
        /// The surface's name.
        surface: String,
        /// "up" or "down".
        way: &'static str,
        /// What follows, and what to do.
        effect: &'static str,
    },
    /// The mesh is in pieces.
    #[error(
        "the mesh has a gap near {near:.3?}: it is in pieces that share no nodes, so no water can cross; fuse the volumes before meshing (in Gmsh, `Coherence` or `BooleanFragments`)"
    )]
    Disconnected {
        /// The node of the first piece that is nearest to one of another.
        near: Point,
    },
}

/// Why there is no [`Flow`](crate::Flow).
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SolveError {
    /// Nothing sets the level of the heads.
    #[error(
        "no boundary fixes a head, so there is no single steady flow; add a head, or a water level that reaches its boundary"
    )]
    NoFixedHead,
    /// Fluxes let in more than can leave.
    #[error(
        "the fluxes let in {inflow:.3e} m³/s, but even saturated soil drains only {capacity:.3e} m³/s, so there is no steady flow; reduce them, or give them as rain, which can run off"
    )]
    Flooded {
        /// What the fluxes let in, m³/s.
        inflow: f64,
        /// The most that can leave, m³/s.
        capacity: f64,
    },
    /// Newton's method did not reach its tolerance.
    #[error("the flow did not converge{} in {steps} Newton steps: the head at {at:.3?} is still {residual:.1e} m out of balance; check the soil and boundaries there (a flux may be more than the soil can carry), or refine the mesh", .time.map_or(String::new(), |time| format!(" at {time:.6e} s")))]
    NotConverged {
        /// The time, in a transient run.
        time: Option<f64>,
        /// How many steps were taken in all.
        steps: usize,
        /// The worst node's imbalance over its conductance.
        residual: f64,
        /// That node.
        at: Point,
    },
    /// A flux boundary takes out more than the soil can bring to it.
    #[error("boundary \"{boundary}\" takes out {flux:.3e} m/s{}, but the soil at {at:.3?} dries out and can supply only {supplied:.1e} m/s; reduce that flux, or give the boundary a head", .time.map_or(String::new(), |time| format!(" at {time:.3e} s")))]
    DriedOut {
        /// The boundary's name.
        boundary: String,
        /// The time, in a transient run.
        time: Option<f64>,
        /// What it takes out, m/s.
        flux: f64,
        /// Where the soil falls furthest short.
        at: Point,
        /// What reaches that place under a kilometre of suction, m/s.
        supplied: f64,
    },
    /// The heads converged, but inflow and outflow do not agree.
    #[error(
        "inflow and outflow differ by {mass_balance:.1e} of the flow, through rounding error; narrow the range of conductivities, or remove sliver elements"
    )]
    Unbalanced {
        /// The relative difference.
        mass_balance: f64,
    },
    /// Heads to start from are the wrong number, or not finite.
    #[error("the heads to start from must be {nodes} finite numbers, one for each node")]
    BadHeads {
        /// How many nodes the mesh has.
        nodes: usize,
    },
    /// A transient run was asked to go back in time.
    #[error("cannot advance from {now} s to {requested} s; ask for finite times in rising order")]
    BadTime {
        /// The time reached.
        now: f64,
        /// The time asked for.
        requested: f64,
    },
    /// The watcher given to [`Problem::watched`](crate::Problem::watched) asked to stop.
    #[error("the solve was cancelled")]
    Cancelled,
}
