//! How large the elements may be, everywhere in a section.

use std::collections::HashMap;
use std::sync::Arc;

use super::grading::Grading;
use super::guides::{Guide, guides};
use super::layout::Layout;
use super::rows::Row;
use super::sparing;
use super::survey::Survey;
use super::wells::wells;
use crate::drawing::Drawing;
use crate::geometry::{Bounds, Line, Metric, Vec2};

/// A place that needs small elements.
#[derive(Clone, Copy)]
pub(super) enum Feature {
    Corner(Vec2),
    Line(Line),
    /// A surface that a wetting front starts from. The front is as thick as the elements it reaches.
    /// Flow converges as slowly on a well.
    Inlet(Line),
    Area(Bounds),
}

impl Feature {
    fn under(self, metric: Metric) -> Self {
        match self {
            Self::Corner(place) => Self::Corner(metric.apply(place)),
            Self::Line(line) => Self::Line(metric.line(line)),
            Self::Inlet(line) => Self::Inlet(metric.line(line)),
            Self::Area(area) => Self::Area(Bounds::of(
                area.corners().map(|corner| metric.apply(corner)),
            )),
        }
    }

    pub fn bounds(self) -> Bounds {
        match self {
            Self::Corner(place) => Bounds::of([place]),
            Self::Line(line) | Self::Inlet(line) => line.bounds(),
            Self::Area(area) => area,
        }
    }

    pub fn distance(&self, place: Vec2) -> f64 {
        match self {
            Self::Corner(corner) => (place - corner).norm(),
            Self::Line(line) | Self::Inlet(line) => line.distance(place),
            Self::Area(area) => (place - place.sup(&area.low).inf(&area.high)).norm(),
        }
    }

    /// How much larger the elements at a `distance` may be than those on the feature. Flow converges
    /// on a corner from all sides, so they grow more slowly from there.
    pub fn growth(&self, distance: f64, sparing: Option<f64>) -> f64 {
        match (self, sparing) {
            (_, Some(height)) => sparing::growth(self, distance, height),
            (Self::Corner(_), None) => 0.2 * distance,
            (Self::Inlet(_), None) => 0.1 * distance,
            (Self::Line(_) | Self::Area(_), None) => 0.35 * distance,
        }
    }
}

/// Element sizes in one zone. Places and sizes are in its metric.
pub(super) struct ZoneSizes {
    pub metric: Metric,
    pub largest: f64,
    /// Levels that get a node on every column of the lattice, from the bottom up.
    pub rows: Vec<Row>,
    /// Zones of one metric share it.
    grading: Arc<Grading>,
}

impl ZoneSizes {
    pub fn at(&self, place: Vec2) -> f64 {
        self.grading.at(place, self.largest)
    }

    /// The levels of the rows that cut a cell, and leave no sliver of it.
    pub fn rows_within(&self, bottom: f64, height: f64) -> impl Iterator<Item = f64> {
        let above = &self.rows[self.rows.partition_point(|row| row.level < bottom)..];
        let inside = (above.iter()).take_while(move |row| row.level < bottom + height);
        let room = move |row: &Row| (row.level - bottom).min(bottom + height - row.level);
        let clear =
            inside.filter(move |row| row.height < 0.85 * height && room(row) > 0.3 * row.height);
        clear.map(|row| row.level)
    }
}

pub(super) struct Sizes {
    pub zones: Vec<ZoneSizes>,
    /// The largest element of all.
    pub largest: f64,
    pub guides: Vec<Guide>,
}

impl Sizes {
    pub fn new(drawing: &Drawing, layout: &Layout, refine: f64) -> Self {
        let survey = Survey::new(drawing, layout);
        // A section that is solved on many planes must make do with fewer points.
        let is_sparing = drawing.is_3d();
        let (base, mut features) = match is_sparing {
            true => (sparing::base(&survey), sparing::features(&survey)),
            false => (survey.base, survey.features()),
        };
        features.extend(wells(&survey));
        // An element size below the automatic one leaves the features as they are; one above it
        // asks for a quick answer, and coarsens them too.
        let scale = (drawing.element_size.unwrap_or(base) / base).max(1.0) / refine;
        let automatic = if is_sparing {
            sparing::LARGEST * base
        } else {
            base
        };
        let largest = drawing.element_size.unwrap_or(automatic) / refine;
        features.retain(|(_, size)| size * scale < largest);
        let swing = drawing.swing();
        let mut gradings = HashMap::new();
        let zone_sizes = |zone: usize| {
            let metric = survey.metrics[zone];
            let grading = gradings
                .entry(metric.stretch.push(metric.lean).map(f64::to_bits))
                .or_insert_with(|| {
                    let features =
                        (features.iter()).map(|(own, size)| (own.under(metric), size * scale));
                    let sparing = is_sparing.then(|| drawing.height());
                    Arc::new(Grading::new(features, sparing, refine))
                });
            let (soil, stretch) = (survey.soil(zone), metric.stretch.y);
            let rows = (swing.iter())
                .flat_map(|swing| swing.rows(soil, largest / stretch, 1.0 / scale))
                .map(|Row { level, height }| Row {
                    level: (level - layout.origin.y) * stretch,
                    height: height * stretch,
                });
            ZoneSizes {
                metric,
                rows: rows.collect(),
                largest: match is_sparing {
                    true => largest,
                    false => largest.min(survey.zone_size(zone) * scale),
                },
                grading: Arc::clone(grading),
            }
        };
        Self {
            zones: (0..layout.stacks.len()).map(zone_sizes).collect(),
            largest,
            guides: guides(&survey, scale),
        }
    }

    /// How many points the mesh has at least.
    pub fn fewest_points(&self, layout: &Layout) -> f64 {
        let points = |(sizes, outline): (&ZoneSizes, _)| {
            let outline = sizes.metric.polygon(outline);
            outline.signed_area() / sizes.largest.powi(2)
                + outline.perimeter() / sizes.largest / 2.0
        };
        self.zones.iter().zip(&layout.outlines).map(points).sum()
    }
}
