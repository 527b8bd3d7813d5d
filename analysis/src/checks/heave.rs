//! Heave and uplift: the weight of a column of soil, against the excess head under it.

use std::collections::BTreeMap;

use fem3d::Flow;
use scenarios::Model;
use serde::Serialize;

use super::columns::{self, Column};
use crate::Solution;

/// A column has a factor if less than this share of it lacks a unit weight.
const NEGLIGIBLE: f64 = 0.02;

/// The columns of soil that are nearest to lifting.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Heave {
    /// The worst of all.
    #[serde(flatten)]
    pub worst: Uplift,
    /// That of the steepest column, which may be another, of heavier soil.
    pub largest_gradient: f64,
    /// For each zone that lies on a much more pervious one, the worst that ends at its base.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub blankets: BTreeMap<String, Uplift>,
}

/// The column with the least factor, or the steepest one if there is no factor.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Uplift {
    /// The excess head at its base, over its depth.
    pub gradient: f64,
    /// Its submerged weight over the excess pressure at its base.
    pub factor: Option<f64>,
    /// Its top.
    pub x: f64,
    /// Its top.
    pub y: f64,
    /// Its top.
    pub z: f64,
    /// Down to its base.
    pub depth: f64,
    /// The zone that could govern but has no unit weight, where other zones have one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unweighed: Option<String>,
}

/// Of the columns that have been tried.
#[derive(Clone, Copy)]
struct Worst<'a> {
    steepest: Column<'a>,
    lightest: Column<'a>,
}

impl<'a> Worst<'a> {
    fn include(so_far: &mut Option<Self>, column: Column<'a>) {
        let (steepest, lightest) = (column, column);
        let worst = so_far.get_or_insert(Self { steepest, lightest });
        if column.gradient() > worst.steepest.gradient() {
            worst.steepest = column;
        }
        if column.factor() < worst.lightest.factor() {
            worst.lightest = column;
        }
    }

    fn uplift(self, model: &Model, flow: &Flow) -> Uplift {
        let is_weighed = self.lightest.unweighed < NEGLIGIBLE * self.lightest.depth;
        let column = if is_weighed {
            self.lightest
        } else {
            self.steepest
        };
        let is_asked = (model.zones.iter()).any(|zone| zone.soil.unit_weight.is_some());
        let unweighed = (self.lightest.unweighed_zone).filter(|_| is_asked && !is_weighed);
        let [x, y, z] = flow.mesh().nodes()[column.node];
        Uplift {
            gradient: column.gradient(),
            factor: is_weighed.then(|| column.factor()),
            x,
            y,
            z,
            depth: column.depth,
            unweighed: unweighed.map(str::to_owned),
        }
    }
}

impl Heave {
    pub(super) fn find(model: &Model, flow: &Flow) -> Option<Self> {
        let (mut worst, mut blankets) = (None, BTreeMap::new());
        columns::for_each(model, flow, |column| {
            Worst::include(&mut worst, column);
            if let Some(zone) = column.blanket {
                Worst::include(blankets.entry(zone).or_default(), column);
            }
        });
        let blankets = (blankets.into_iter())
            .filter_map(|(zone, own)| Some((zone.to_owned(), own?.uplift(model, flow))));
        Some(Self {
            worst: worst?.uplift(model, flow),
            largest_gradient: worst?.steepest.gradient(),
            blankets: blankets.collect(),
        })
    }
}

impl std::ops::Deref for Heave {
    type Target = Uplift;

    fn deref(&self) -> &Uplift {
        &self.worst
    }
}

impl Solution {
    /// Its heave; in a transient run, that of the worst output time so far, with that time.
    pub fn worst_heave(&self) -> Option<(&Heave, Option<f64>)> {
        if self.history.is_empty() {
            return Some((self.safety().heave.as_ref()?, None));
        }
        let all = (self.history.iter()).filter_map(|state| {
            Some((
                state.safety.heave.as_ref()?,
                state.moment.as_ref().map(|own| own.time),
            ))
        });
        let is_weighed = all.clone().all(|(heave, _)| heave.factor.is_some());
        let danger = |heave: &Heave| {
            heave
                .factor
                .filter(|_| is_weighed)
                .map_or(heave.largest_gradient, f64::recip)
        };
        all.max_by(|a, b| danger(a.0).total_cmp(&danger(b.0)))
    }
}
