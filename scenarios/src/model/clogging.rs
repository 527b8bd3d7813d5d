//! What becomes of a model when its drains are blocked.

use meshing::{Culprit, Drawing, Zone};

use super::Model;
use crate::input::InputError;

/// The most pieces that one side of a zone is examined in.
const MOST_PIECES: f64 = 400.0;

impl Model {
    /// Whether a zone or a boundary is marked as a drain.
    pub fn has_drain(&self) -> bool {
        self.zones.iter().any(Zone::is_drain) || self.boundaries.iter().any(|own| own.drain)
    }

    /// The model with every drain clogged. A boundary that is one is closed, and a zone takes the
    /// soil along most of its outline.
    pub fn with_drains_blocked(&self) -> Result<Self, InputError> {
        if let (None, Some(zone)) = (self.drawing(), self.zones.iter().position(Zone::is_drain)) {
            let problem =
                "a zone of a mesh has no outline to clog from; give its clogged soil with `set`";
            return Err(self.error(Culprit::Zone(zone), problem));
        }
        let mut drawing = self.drawing().unwrap_or_default();
        // A drain that is wrapped in others clogs after them, and from beneath only if nothing else can.
        while clog(&mut drawing, false) || clog(&mut drawing, true) {}
        self.edited(|parts| {
            parts.boundaries.retain(|boundary| !boundary.drain);
            for (zone, clogged) in parts.zones.iter_mut().zip(drawing.zones) {
                zone.drain = zone.drain.map(|_| false);
                zone.soil = clogged.soil;
            }
        })
    }
}

/// Clogs the drains that can be, and says whether any could.
fn clog(drawing: &mut Drawing, from_beneath: bool) -> bool {
    let drains = (0..drawing.zones.len()).filter(|&zone| drawing.zones[zone].is_drain());
    let clogged: Vec<_> = drains
        .filter_map(|zone| Some((zone, clogging(drawing, zone, from_beneath)?)))
        .collect();
    for &(zone, source) in &clogged {
        drawing.zones[zone].soil = drawing.zones[source].soil.clone();
        drawing.zones[zone].drain = Some(false);
    }
    !clogged.is_empty()
}

/// The zone along most of a drain's outline, of those that can clog it: they are tighter, and are
/// not drains, nor ground beneath it that is more pervious than what lies on it.
fn clogging(drawing: &Drawing, drain: usize, from_beneath: bool) -> Option<usize> {
    let (zones, height) = (&drawing.zones, drawing.height());
    let z = (zones[drain].z).map_or(drawing.typical_z(), |[from, to]| from.midpoint(to));
    // Beside the drain or above it, and beneath it.
    let mut lengths = vec![[0.0; 2]; zones.len()];
    for piece in beside(&zones[drain], 1e-3 * height, 0.01 * height) {
        let [x, y] = piece.point;
        if let Some(zone) = drawing.zone_at([x, y, z])
            && zones[zone].soil.ks < zones[drain].soil.ks
            && !zones[zone].is_drain()
        {
            lengths[zone][usize::from(piece.is_beneath)] += piece.length;
        }
    }
    let longest = |length: &dyn Fn(usize) -> f64| {
        let touching = (0..zones.len()).filter(|&zone| length(zone) > 0.0);
        touching.max_by(|&a, &b| length(a).total_cmp(&length(b)))
    };
    let most_pervious = match longest(&|zone| lengths[zone][0]) {
        Some(above) => zones[above].soil.ks,
        None if from_beneath => f64::INFINITY,
        None => return None,
    };
    let counts_beneath = |zone: usize| f64::from(zones[zone].soil.ks <= most_pervious);
    longest(&|zone| lengths[zone][0] + counts_beneath(zone) * lengths[zone][1])
}

/// A short piece of a zone's outline.
pub(crate) struct Piece {
    /// Just outside its middle.
    pub point: [f64; 2],
    length: f64,
    is_beneath: bool,
}

/// The pieces, about `spacing` long, of a zone's outline, with their points `gap` outside it.
pub(crate) fn beside(zone: &Zone, gap: f64, spacing: f64) -> impl Iterator<Item = Piece> {
    let area: f64 = zone.sides().map(|[a, b]| a[0] * b[1] - a[1] * b[0]).sum();
    zone.sides().flat_map(move |[from, to]| {
        let [run, rise] = [to[0] - from[0], to[1] - from[1]];
        let length = run.hypot(rise);
        let pieces = (length / spacing).ceil().min(MOST_PIECES);
        let outward = [rise, -run].map(|part| part / length * area.signum());
        (0..pieces as usize).map(move |piece| {
            let share = (piece as f64 + 0.5) / pieces;
            Piece {
                point: [0, 1].map(|i| from[i] + gap * outward[i] + share * [run, rise][i]),
                length: length / pieces,
                is_beneath: outward[1] < -0.9,
            }
        })
    })
}
