//! The figures of one flow, as `--json` prints them.

use fem3d::{Flow, Point, UNIT_WEIGHT_OF_WATER};
use scenarios::contact::{Contact, Measures};
use scenarios::dam::{Comparison, Probe, ProbeReading};
use serde::{Serialize, Serializer};

use crate::exhibits::in_and_out;

/// A pressure head this little below zero is the rounding of a point on an outlet.
const WET: f64 = -1e-9;

/// The gradients along a dam's contact: each one's name in a legend, its key, and how to read it.
pub const CONTACT_GRADIENTS: [(&str, &str, ReadMeasure); 3] = [
    ("On the spillway wall", "contact_gradient", |m| {
        m.contact_gradient
    }),
    ("At the tip", "tip_gradient", |m| m.tip_gradient),
    ("At the exit", "exit_gradient", |m| m.exit_gradient),
];

type ReadMeasure = fn(&Measures) -> Option<f64>;

/// A steady flow, or one moment of a transient run.
#[derive(Clone, Serialize)]
pub struct State {
    #[serde(flatten)]
    pub moment: Option<Moment>,
    pub discharge: f64,
    #[serde(flatten)]
    pub dam: Option<DamState>,
    pub mass_balance: f64,
    /// Each one's name and net inflow.
    #[serde(serialize_with = "as_map")]
    pub boundaries: Vec<(String, f64)>,
    pub seepage_faces: Vec<Face>,
    pub probes: Vec<ProbeState>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Moment {
    pub time: f64,
    pub stored: f64,
}

#[derive(Clone, Serialize)]
pub struct DamState {
    pub baseline_discharge: f64,
    pub contact: Measures,
}

#[derive(Clone, Serialize)]
pub struct Face {
    pub boundary: String,
    /// Elevations.
    pub top: f64,
    pub bottom: f64,
    pub exit_point: Point,
    pub area: f64,
}

#[derive(Clone, Serialize)]
pub struct ProbeState {
    pub name: String,
    pub x: f64,
    pub y: f64,
    pub z: f64,
    pub head: Option<f64>,
    pub pressure_head: Option<f64>,
    pub pore_pressure: Option<f64>,
    pub saturation: Option<f64>,
    pub wet: bool,
    #[serde(flatten)]
    pub gauge: Option<Gauge>,
}

/// What only a dam's probes read.
#[derive(Clone, Serialize)]
pub struct Gauge {
    pub gradient: Option<f64>,
    pub baseline_gradient: Option<f64>,
    pub reduction: Option<f64>,
    /// Why there is no reduction.
    pub reason: Option<String>,
}

impl State {
    pub fn of_model(flow: &Flow, probes: &[Probe]) -> Self {
        let probes = (probes.iter()).map(|probe| ProbeState::read(flow, &probe.name, probe.at));
        Self::new(flow, probes.collect())
    }

    pub fn of_dam(now: &Comparison, contact: &Contact) -> Self {
        let solved = &now.solved;
        let probe = |reading: &ProbeReading| ProbeState {
            wet: reading.wet,
            gauge: Some(Gauge {
                gradient: reading.gradient,
                baseline_gradient: reading.baseline_gradient,
                reduction: reading.reduction.ok(),
                reason: reading.reduction.err().map(|reason| reason.to_string()),
            }),
            ..ProbeState::read(&solved.flow, &reading.name, reading.at)
        };
        Self {
            dam: Some(DamState {
                baseline_discharge: now.baseline.flow.discharge(),
                contact: contact.measures,
            }),
            ..Self::new(&solved.flow, solved.probes.iter().map(probe).collect())
        }
    }

    /// The flow in through the boundaries that feed the soil, and out through the rest.
    pub fn in_and_out(&self) -> [f64; 2] {
        in_and_out(self.boundaries.iter().map(|(_, inflow)| *inflow))
    }

    fn new(flow: &Flow, probes: Vec<ProbeState>) -> Self {
        let up = flow.mesh().up() as usize;
        let face = |(name, _): (&str, f64)| {
            let face = flow.seepage_face(name).ok()??;
            Some(Face {
                boundary: name.to_owned(),
                top: face.top[up],
                bottom: face.bottom,
                exit_point: face.top,
                area: face.area,
            })
        };
        Self {
            moment: None,
            discharge: flow.discharge(),
            dam: None,
            mass_balance: flow.mass_balance(),
            boundaries: (flow.boundary_inflows())
                .map(|(name, inflow)| (name.to_owned(), inflow))
                .collect(),
            seepage_faces: flow.boundary_inflows().filter_map(face).collect(),
            probes,
        }
    }
}

impl ProbeState {
    fn read(flow: &Flow, name: &str, at: Point) -> Self {
        let head = flow.head_at(at);
        let pressure_head = head.map(|head| head - at[flow.mesh().up() as usize]);
        let soil = (flow.mesh().locate(at)).map(|place| flow.soil(place.tetrahedron));
        Self {
            name: name.to_owned(),
            x: at[0],
            y: at[1],
            z: at[2],
            head,
            pressure_head,
            pore_pressure: pressure_head.map(|metres| metres * UNIT_WEIGHT_OF_WATER),
            saturation: soil.zip(pressure_head).map(|(soil, p)| soil.saturation(p)),
            wet: pressure_head.is_some_and(|metres| metres >= WET),
            gauge: None,
        }
    }
}

fn as_map<S: Serializer>(pairs: &[(String, f64)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, value)| (name, value)))
}
