//! The figures of one flow, in the form in which they are printed and stored.

use std::sync::Arc;

use fem3d::{Point, Rainfall, UNIT_WEIGHT_OF_WATER};
use scenarios::Criterion;
use scenarios::model::Probe;
use serde::{Serialize, Serializer};

use crate::accuracy::{Errors, Reached};
use crate::checks::{Measure, Safety};
use crate::contact::{Measures, OtherConcrete};
use crate::{Reading, Solution};

/// A steady flow, or one moment of a transient run. Flows are m³/s, or that per metre in a
/// plane section that is not axisymmetric.
#[derive(Clone, Debug, Serialize)]
pub struct State {
    /// In a transient run.
    #[serde(flatten)]
    pub moment: Option<Moment>,
    /// All the water that enters.
    pub discharge: f64,
    /// The same with no wraparound, if there is a spillway wall.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline_discharge: Option<f64>,
    /// If there is concrete.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contact: Option<Measures>,
    /// The concrete that is not joined to that of `contact`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub other_concrete: Vec<OtherConcrete>,
    /// Heave, and the checks that the model asks for.
    #[serde(flatten)]
    pub safety: Safety,
    /// The mesh's estimated errors, if there are any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Errors>,
    /// Water unaccounted for, over the water that moves.
    pub mass_balance: f64,
    /// Each boundary's name and net inflow.
    #[serde(serialize_with = "as_map")]
    pub boundaries: Vec<(String, f64)>,
    /// In a transient run, the net volume that each has let in since the start, m³.
    #[serde(serialize_with = "as_map", skip_serializing_if = "Vec::is_empty")]
    pub volumes: Vec<(String, f64)>,
    /// What becomes of the rain on each boundary that has any.
    #[serde(serialize_with = "as_rain", skip_serializing_if = "Vec::is_empty")]
    pub rain: Vec<(String, Rainfall)>,
    /// In a transient run, the same as volumes since the start, m³.
    #[serde(serialize_with = "as_rain", skip_serializing_if = "Vec::is_empty")]
    pub rain_volumes: Vec<(String, Rainfall)>,
    /// One for each boundary that water seeps from.
    pub seepage_faces: Vec<Face>,
    /// One for each probe.
    pub probes: Vec<ProbeState>,
}

/// When a [`State`] is.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Moment {
    /// Seconds since the start.
    pub time: f64,
    /// The water gained since the start, m³.
    pub stored: f64,
    /// Each of [`Criterion::ALL`].
    #[serde(skip)]
    pub measures: [Measure; Criterion::ALL.len()],
}

/// Where water leaves a boundary into the open air.
#[derive(Clone, Debug, Serialize)]
pub struct Face {
    /// The boundary's name.
    pub boundary: String,
    /// Its highest elevation.
    pub top: f64,
    /// Its lowest elevation.
    pub bottom: f64,
    /// Its highest node.
    pub exit_point: Point,
    /// In plane flow, its length.
    pub area: f64,
}

/// The flow at a probe. A value is `None` outside the soil.
#[derive(Clone, Debug, Serialize)]
pub struct ProbeState {
    /// The probe's name.
    pub name: String,
    /// Its place.
    pub x: f64,
    /// Its place.
    pub y: f64,
    /// Its place.
    pub z: f64,
    /// Total head, m.
    pub head: Option<f64>,
    /// Head less elevation, m.
    pub pressure_head: Option<f64>,
    /// kPa.
    pub pore_pressure: Option<f64>,
    /// Water content over its saturated value.
    pub saturation: Option<f64>,
    /// See [`Reading::wet`].
    pub wet: bool,
    /// Over its gauge.
    pub gradient: Option<f64>,
    /// If there is a spillway wall.
    #[serde(flatten)]
    pub comparison: Option<Comparison>,
    /// Why there is no gradient, or no reduction.
    pub reason: Option<String>,
}

/// A probe's gradient beside that with no wraparound.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Comparison {
    /// With no wraparound.
    pub baseline_gradient: Option<f64>,
    /// Rg.
    pub reduction: Option<f64>,
}

impl State {
    /// The flow in through the boundaries that feed the soil, and out through the rest.
    pub fn in_and_out(&self) -> [f64; 2] {
        in_and_out(&self.boundaries)
    }
}

/// The sum of the net inflows that enter, and of those that leave.
pub fn in_and_out(boundaries: &[(String, f64)]) -> [f64; 2] {
    [1.0, -1.0].map(|way| {
        boundaries
            .iter()
            .map(|(_, own)| f64::max(way * own, 0.0))
            .sum()
    })
}

impl Solution {
    /// Its figures.
    pub fn state(&self) -> State {
        let (flow, contact) = (&self.flow, self.contact());
        let face = |(name, _): (&str, f64)| {
            let face = flow.seepage_face(name).ok()??;
            Some(Face {
                boundary: name.to_owned(),
                top: face.top[flow.mesh().up() as usize],
                bottom: face.bottom,
                exit_point: face.top,
                area: face.area,
            })
        };
        let probes = self.model.probes.iter().zip(&self.probes);
        let is_transient = self.model.transient.is_some();
        let rain = |when: usize| {
            flow.rainfall()
                .map(move |(name, own)| (name.to_owned(), own[when]))
        };
        let volumes = flow
            .boundary_volumes()
            .map(|(name, own)| (name.to_owned(), own));
        State {
            moment: is_transient.then(|| Moment {
                time: flow.time(),
                stored: flow.stored(),
                measures: Criterion::ALL.map(|criterion| self.measure(criterion)),
            }),
            discharge: flow.discharge(),
            baseline_discharge: self.baseline.as_ref().map(|own| own.discharge()),
            contact: contact.map(|own| own.measures),
            other_concrete: contact.map_or(Vec::new(), |own| own.others.clone()),
            safety: self.safety().clone(),
            error: self.error,
            mass_balance: flow.mass_balance(),
            boundaries: self.boundary_inflows(),
            volumes: volumes.filter(|_| is_transient).collect(),
            rain: rain(0).collect(),
            rain_volumes: rain(1).filter(|_| is_transient).collect(),
            seepage_faces: flow.boundary_inflows().filter_map(face).collect(),
            probes: probes
                .map(|(probe, own)| self.probe_state(probe, own))
                .collect(),
        }
    }

    pub(crate) fn boundary_inflows(&self) -> Vec<(String, f64)> {
        let inflows = self.flow.boundary_inflows();
        inflows
            .map(|(name, inflow)| (name.to_owned(), inflow))
            .collect()
    }

    fn probe_state(&self, probe: &Probe, reading: &Reading) -> ProbeState {
        let (flow, at @ [x, y, z]) = (&self.flow, probe.at);
        let pressure_head = reading
            .head
            .map(|head| head - at[flow.mesh().up() as usize]);
        let soil = (flow.mesh().locate(at)).map(|place| flow.soil(place.tetrahedron));
        let comparison = self.baseline.as_ref().map(|_| Comparison {
            baseline_gradient: reading.baseline_gradient,
            reduction: reading.reduction().ok(),
        });
        let last = comparison.map_or(reading.gradient, |_| reading.reduction());
        ProbeState {
            name: probe.name.clone(),
            x,
            y,
            z,
            head: reading.head,
            pressure_head,
            pore_pressure: pressure_head.map(|metres| metres * UNIT_WEIGHT_OF_WATER),
            saturation: soil.zip(pressure_head).map(|(soil, p)| soil.saturation(p)),
            wet: reading.wet,
            gradient: reading.gradient.ok(),
            comparison,
            reason: last.err().map(|reason| reason.to_string()),
        }
    }
}

/// Its [`State`], with the size of the mesh and any history.
impl Serialize for Solution {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Whole<'a> {
            #[serde(flatten)]
            state: State,
            nodes: usize,
            refine: f64,
            #[serde(skip_serializing_if = "Option::is_none")]
            tolerance: Option<Reached>,
            #[serde(skip_serializing_if = "Vec::is_empty")]
            history: Vec<&'a State>,
        }
        let whole = Whole {
            state: self.state(),
            nodes: self.flow.mesh().independent_nodes(),
            refine: self.refine,
            tolerance: self.tolerance,
            history: self.history.iter().map(Arc::as_ref).collect(),
        };
        whole.serialize(serializer)
    }
}

fn as_rain<S: Serializer>(pairs: &[(String, Rainfall)], serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    #[serde(remote = "Rainfall")]
    struct Fields {
        fell: f64,
        soaked_in: f64,
        ran_off: f64,
        evaporated: f64,
    }
    #[derive(Serialize)]
    struct Entry(#[serde(with = "Fields")] Rainfall);
    serializer.collect_map(pairs.iter().map(|(name, own)| (name, Entry(*own))))
}

fn as_map<S: Serializer>(pairs: &[(String, f64)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, value)| (name, value)))
}
