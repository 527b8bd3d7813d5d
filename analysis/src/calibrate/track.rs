//! One instrument's readings, on a scale that all instruments share.
//!
//! On it a head is a share of the net head. A small change in a flow is a quarter of its share of
//! that flow, since a change of soil that moves a flow by 4% moves a head by about 1%.

use nalgebra::{DMatrix, DVector, Vector3};
use scenarios::readings::{Instrument, Noise, Readings, Sensor};

use super::forward::{Doubts, Scales, Table};
use super::rms;
use crate::median;

/// A flow changes by this many times the share that a head does.
pub(super) const FLOW_OVER_HEAD: f64 = 4.0;
/// The finer mesh's error over its change from the coarser: a third at second order, and 1 at first.
const MESH_SHARE: f64 = 0.6;
/// The interpolation's error over the change that its last level made.
const INTERPOLATION_SHARE: f64 = 0.3;
/// A mesh's error changes with the levels by at least this share of itself.
const LEAST_SHAPE: f64 = 0.15;
/// A computed flow under this share of the measured one is far too low.
const FAR_BELOW: f64 = 0.1;
/// Piezometers within about this share of the net head of each other are neighbours.
const NEIGHBOURHOOD: f64 = 0.5;

pub(super) struct Track<'a> {
    pub instrument: &'a Instrument,
    pub scale: Scale,
    /// The stated noise.
    pub noise: Option<f64>,
    /// What its readings seem to be rounded to.
    pub resolution: f64,
    /// How many instruments stand about where it does, itself among them.
    pub crowd: f64,
    /// One of each for every reading.
    pub times: Vec<f64>,
    pub measured: DVector<f64>,
    /// How many of them, from the first, may be fitted.
    pub early: usize,
    column: usize,
}

/// `size × asinh(value / knee)`: linear below the knee, and logarithmic above it.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    size: f64,
    knee: f64,
}

/// What the model gives for each reading of a track.
#[derive(Clone)]
pub(super) struct Trace {
    /// Where the unknowns are 0, by the slopes.
    pub intercepts: DVector<f64>,
    /// A column for each unknown.
    pub slopes: DMatrix<f64>,
    pub error: MeshError,
}

/// How far the mesh and the interpolation may leave an instrument's computed readings out.
#[derive(Clone, Copy, Default)]
pub(super) struct MeshError {
    /// In their mean.
    pub offset: f64,
    /// About their mean.
    pub shape: f64,
}

impl<'a> Track<'a> {
    /// The model starts from these `values`.
    pub fn all(readings: &'a Readings, until: usize, values: &Table, scales: Scales) -> Vec<Self> {
        let net_head = scales.head.max(1e-3);
        let track = |(column, instrument): (usize, &'a Instrument)| {
            let own = &instrument.readings;
            let early = own.partition_point(|reading| reading.row < until);
            let first = &own[..early.max(1)];
            let typical = median(first.iter().map(|own| own.value.abs()));
            let typical = typical.max(1e-3 * scales.discharge).max(1e-20);
            let reached = median(first.iter().map(|own| values[(own.row, column)].abs())) / typical;
            // Its noise is to be one size on the scale. Unless stated, it has a part of each kind.
            let scale = match instrument.noise {
                _ if !instrument.is_weir() => Scale::linear(net_head),
                // On a linear scale, a flow that starts far too low would hardly seem to respond.
                _ if (1e-5..FAR_BELOW).contains(&reached) => Scale::of_flow(typical, reached),
                Some(Noise::Fixed(_)) => Scale::linear(FLOW_OVER_HEAD * typical),
                Some(Noise::Share(_)) => Scale::of_flow(typical, 0.02),
                None => Scale::of_flow(typical, 0.5),
            };
            let measured = Vec::from_iter(own.iter().map(|own| scale.of(own.value)));
            Self {
                resolution: resolution(measured[..early.max(1)].to_vec()),
                noise: instrument.noise.map(|noise| match noise {
                    Noise::Fixed(size) => size * scale.slope(typical),
                    Noise::Share(share) => share / FLOW_OVER_HEAD,
                }),
                times: Vec::from_iter(own.iter().map(|own| readings.clock.times[own.row])),
                measured: measured.into(),
                crowd: crowd(instrument, &readings.instruments, NEIGHBOURHOOD * net_head),
                instrument,
                scale,
                early,
                column,
            }
        };
        readings.instruments.iter().enumerate().map(track).collect()
    }

    /// The readings before `end` that are dry, or those that are not.
    pub fn readings(&self, end: usize, is_dry: bool) -> Vec<usize> {
        Vec::from_iter((0..end).filter(|&index| self.instrument.readings[index].is_dry == is_dry))
    }

    pub fn times_of(&self, readings: &[usize]) -> Vec<f64> {
        readings.iter().map(|&index| self.times[index]).collect()
    }

    /// From the model's `values` at `z`, and its `slopes` there.
    pub fn trace(
        &self,
        z: &DVector<f64>,
        values: &Table,
        slopes: &[Table],
        doubts: Option<&Doubts>,
    ) -> Trace {
        let rates = self.pick(values).map(|value| self.scale.slope(value));
        let scaled = |changes: Option<&Table>| match changes {
            Some(changes) => self.pick(changes).component_mul(&rates),
            None => 0.0 * &rates,
        };
        let slopes = Vec::from_iter(slopes.iter().map(|own| scaled(Some(own))));
        let mesh = MESH_SHARE * scaled(doubts.and_then(|own| own.mesh.as_ref()));
        let between = INTERPOLATION_SHARE * scaled(doubts.map(|own| &own.interpolation));
        let in_shape = (mesh.variance().sqrt()).max(LEAST_SHAPE * mesh.mean().abs());
        let trace = Trace {
            intercepts: DVector::zeros(0),
            slopes: DMatrix::from_columns(&slopes),
            error: MeshError {
                offset: mesh.mean().abs(),
                shape: in_shape.hypot(rms(between.iter().copied())),
            },
        };
        self.through(trace, z, values)
    }

    /// `trace` with the same slopes, through other values.
    pub fn through(&self, mut trace: Trace, z: &DVector<f64>, values: &Table) -> Trace {
        trace.intercepts = self.pick(values).map(|own| self.scale.of(own)) - &trace.slopes * z;
        trace
    }

    /// A small size on the scale, in the model's units.
    pub fn unscaled(&self, size: f64) -> f64 {
        let readings = self.instrument.readings.iter();
        size / rms(readings.map(|own| self.scale.slope(own.value)))
    }

    fn pick(&self, table: &Table) -> DVector<f64> {
        let readings = self.instrument.readings.iter();
        Vec::from_iter(readings.map(|own| table[(own.row, self.column)])).into()
    }
}

fn crowd(instrument: &Instrument, all: &[Instrument], reach: f64) -> f64 {
    let place = |own: &Instrument| match own.sensor {
        Sensor::Piezometer { at } => Some(Vector3::from(at) / reach),
        Sensor::Weir { .. } => None,
    };
    let nearness = |other| Some((-(place(instrument)? - place(other)?).norm_squared()).exp());
    all.iter().filter_map(nearness).sum::<f64>().max(1.0)
}

fn resolution(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.dedup();
    // Between so few values, the gaps are changes and not rounding.
    let gaps = values
        .array_windows()
        .map(|[a, b]| b - a)
        .filter(|_| values.len() > 2);
    gaps.reduce(f64::min).unwrap_or(0.0)
}

impl Trace {
    pub fn at(&self, z: &DVector<f64>) -> DVector<f64> {
        &self.intercepts + &self.slopes * z
    }
}

impl MeshError {
    pub fn whole(self) -> f64 {
        self.offset.hypot(self.shape)
    }
}

impl Scale {
    fn linear(unit: f64) -> Self {
        const FAR: f64 = 1e9;
        Self {
            size: FAR,
            knee: FAR * unit,
        }
    }

    fn of_flow(typical: f64, knee: f64) -> Self {
        Self {
            size: knee.hypot(1.0) / FLOW_OVER_HEAD,
            knee: knee * typical,
        }
    }

    pub fn of(self, value: f64) -> f64 {
        self.size * (value / self.knee).asinh()
    }

    pub fn back(self, scaled: f64) -> f64 {
        self.knee * (scaled / self.size).sinh()
    }

    fn slope(self, value: f64) -> f64 {
        self.size / value.hypot(self.knee)
    }
}
