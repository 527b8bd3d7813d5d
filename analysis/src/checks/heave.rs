//! Heave and uplift: the weight of a column of soil, against the excess head under it.

use fem3d::{Curve, Flow, Piece, Point, UNIT_WEIGHT_OF_WATER};
use scenarios::Model;
use serde::Serialize;

use super::plumb_line;
use crate::Solution;

/// A soil with no unit weight is tried at this, in kN/m³, which is lighter than any but peat. If
/// it could then govern, there is no factor.
const LIGHTEST: f64 = 14.0;
/// Less of a column than this may be of such a soil.
const NEGLIGIBLE: f64 = 0.02;
/// A column stands this share of the way from its node into a face, and so on the right side of
/// any wall.
const INTO_FACE: f64 = 1e-6;
/// Gradients below this are the solver's rounding.
const NO_FLOW: f64 = 1e-6;

/// The column that is nearest to lifting, or the steepest one if there is no factor.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Heave {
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
    /// That of the steepest column, which may be another, of heavier soil.
    pub largest_gradient: f64,
    /// The zone whose unit weight is needed for a factor, where other zones have one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unweighed: Option<String>,
}

/// A place where water leaves the ground.
#[derive(Clone, Copy)]
struct Exit {
    node: usize,
    /// Next to the node, on the ground.
    at: Point,
}

/// The soil under an exit, down to one depth.
#[derive(Clone, Copy)]
struct Column {
    node: usize,
    depth: f64,
    excess: f64,
    /// Submerged, in metres of water.
    weight: f64,
    /// How much of the depth has no unit weight, and an element of the uppermost such soil.
    unweighed: (f64, Option<usize>),
}

impl Heave {
    pub(super) fn find(model: &Model, flow: &Flow) -> Option<Self> {
        let (mesh, exits) = (flow.mesh(), exits(model, flow));
        let levels = mesh.extent(mesh.up());
        let lines = Vec::from_iter(
            exits
                .iter()
                .map(|exit| plumb_line(exit.at, mesh.up(), levels)),
        );
        let (mut steepest, mut lightest): (Option<Column>, Option<Column>) = (None, None);
        for (exit, pieces) in exits.iter().zip(flow.transects(&lines)) {
            for column in exit.columns(flow, &pieces, levels, model.gauge()) {
                if steepest.is_none_or(|own| column.gradient() > own.gradient()) {
                    steepest = Some(column);
                }
                if lightest.is_none_or(|own| column.factor() < own.factor()) {
                    lightest = Some(column);
                }
            }
        }
        let (steepest, lightest) = steepest.zip(lightest)?;
        let is_weighed = lightest.unweighed.0 < NEGLIGIBLE * lightest.depth;
        let column = if is_weighed { lightest } else { steepest };
        let is_asked = (model.zones.iter()).any(|zone| zone.soil.unit_weight.is_some());
        let unweighed = lightest.unweighed.1.filter(|_| is_asked && !is_weighed);
        let [x, y, z] = mesh.nodes()[column.node];
        Some(Self {
            gradient: column.gradient(),
            factor: is_weighed.then(|| column.factor()),
            x,
            y,
            z,
            depth: column.depth,
            largest_gradient: steepest.gradient(),
            unweighed: unweighed.map(|tetrahedron| flow.zone(tetrahedron).to_owned()),
        })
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

/// Each node that water leaves by, once for each side on which it has ground. A drain is filtered,
/// and so is not ground. In a transient run, pressure can lift a cover before any water is through it.
fn exits(model: &Model, flow: &Flow) -> Vec<Exit> {
    let (mesh, inflows) = (flow.mesh(), flow.node_inflows());
    let (nodes, up) = (mesh.nodes(), mesh.up() as usize);
    let level = [usize::from(up == 0), if up == 2 { 1 } else { 2 }];
    let lets_out = |node: usize| match model.transient {
        None => inflows[node] < 0.0,
        Some(_) => node < mesh.independent_nodes(),
    };
    let open = model.boundaries.iter().filter(|boundary| !boundary.drain);
    let surfaces = open.filter_map(|boundary| mesh.surface(&boundary.name).ok());
    let (mut exits, mut is_taken) = (Vec::new(), vec![[false; 2]; nodes.len()]);
    for face in surfaces.flat_map(|surface| &surface.triangles) {
        let corners = face.map(|node| node as usize);
        for node in corners.into_iter().filter(|&node| lets_out(node)) {
            let steps =
                corners.map(|other| [0, 1, 2].map(|axis| nodes[other][axis] - nodes[node][axis]));
            let inward =
                [0, 1, 2].map(|axis| steps.iter().map(|step| step[axis]).sum::<f64>() / 3.0);
            let [b, c] =
                [1, 2].map(|corner| level.map(|axis| steps[corner][axis] - steps[0][axis]));
            let is_upright = (b[0] * c[1] - b[1] * c[0]).abs()
                <= 1e-9 * (b[0] * c[1]).abs().max((b[1] * c[0]).abs());
            let side = &mut is_taken[node][usize::from(inward[level[0]] > 0.0)];
            if !is_upright && !std::mem::replace(side, true) {
                let at = [0, 1, 2].map(|axis| nodes[node][axis] + INTO_FACE * inward[axis]);
                exits.push(Exit { node, at });
            }
        }
    }
    exits
}

impl Exit {
    /// Those with an excess head, from one `gauge` down; or the whole depth, if the soil is thinner.
    /// Both weight and head are linear within an element, so the least factor is at one's base.
    fn columns(
        self,
        flow: &Flow,
        pieces: &[Piece],
        [bottom, top]: [f64; 2],
        gauge: f64,
    ) -> impl Iterator<Item = Column> {
        let (ground, height) = (self.at[flow.mesh().up() as usize], top - bottom);
        let depth_at = move |share: f64| ground - top + share * height;
        let is_ground = |first: &&Piece| depth_at(first.shares[0]).abs() < 1e-5 * height;
        // Soil above the exit, as over a blanket drain, leaves no pieces.
        let first = pieces.first().filter(is_ground);
        let unbroken = pieces
            .array_windows()
            .take_while(|[above, below]| below.follows(above));
        let pieces = &pieces[..first.map_or(0, |_| unbroken.count() + 1)];
        // Suction at the surface, as from evaporation, lifts nothing.
        let surface = match (first, flow.heads()[self.node]) {
            (Some(first), head) if flow.soil(first.tetrahedron).curve == Curve::Saturated => head,
            (_, head) => head.max(ground),
        };
        let whole = pieces.last().map_or(0.0, |last| depth_at(last.shares[1]));
        let least = whole.clamp(0.1 * gauge, gauge);

        let mut above = Column {
            node: self.node,
            depth: 0.0,
            excess: 0.0,
            weight: 0.0,
            unweighed: (0.0, None),
        };
        let columns = pieces.iter().flat_map(move |piece| {
            let (start, end, unit_weight) = (
                above,
                depth_at(piece.shares[1]),
                flow.soil(piece.tetrahedron).unit_weight,
            );
            let down_to = |depth: f64| Column {
                depth,
                excess: piece.head_at((depth + top - ground) / height) - surface,
                weight: start.weight
                    + (depth - start.depth)
                        * (unit_weight.unwrap_or(LIGHTEST) / UNIT_WEIGHT_OF_WATER - 1.0),
                unweighed: match unit_weight {
                    Some(_) => start.unweighed,
                    None => (
                        start.unweighed.0 + depth - start.depth,
                        start.unweighed.1.or(Some(piece.tetrahedron)),
                    ),
                },
                ..start
            };
            above = down_to(end);
            [
                (start.depth < least && least < end).then(|| down_to(least)),
                (end >= least).then_some(above),
            ]
        });
        columns
            .flatten()
            .filter(|column| column.excess > NO_FLOW * column.depth)
    }
}

impl Column {
    fn gradient(self) -> f64 {
        self.excess / self.depth
    }

    fn factor(self) -> f64 {
        self.weight / self.excess
    }
}
