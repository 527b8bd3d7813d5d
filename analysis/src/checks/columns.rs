//! The columns of soil under the places where water leaves the ground.

use fem3d::{Curve, Flow, Piece, Point, UNIT_WEIGHT_OF_WATER};
use scenarios::Model;

use super::plumb_line;

/// A soil with no unit weight is tried at this, in kN/m³, which is lighter than any but peat.
const LIGHTEST: f64 = 14.0;
/// A column stands this share of the way from its node into a face, and so on the right side of
/// any wall.
const INTO_FACE: f64 = 1e-6;
/// Gradients below this are the solver's rounding.
const NO_FLOW: f64 = 1e-6;
/// A blanket lies on soil that is at least this many times as pervious.
const BLANKET_CONTRAST: f64 = 5.0;

/// The soil under an exit, down to one depth.
#[derive(Clone, Copy, Default)]
pub(super) struct Column<'a> {
    /// At its top.
    pub node: usize,
    pub depth: f64,
    /// The head at its base, over that at its top.
    excess: f64,
    /// Submerged, in metres of water.
    weight: f64,
    /// How much of the depth has no unit weight.
    pub unweighed: f64,
    /// The uppermost zone that has none.
    pub unweighed_zone: Option<&'a str>,
    /// The zone that it ends at the base of, if that is a blanket.
    pub blanket: Option<&'a str>,
}

impl Column<'_> {
    pub fn gradient(&self) -> f64 {
        self.excess / self.depth
    }

    pub fn factor(&self) -> f64 {
        self.weight / self.excess
    }
}

/// A place where water leaves the ground.
struct Exit {
    node: usize,
    /// Next to the node, on the ground.
    at: Point,
}

/// Visits each column that has an excess head, from one gauge down. Both weight and head are linear
/// within an element, so only those that end at one's base need be tried.
pub(super) fn for_each<'a>(model: &Model, flow: &'a Flow, mut visit: impl FnMut(Column<'a>)) {
    let (mesh, exits, gauge) = (flow.mesh(), exits(model, flow), model.gauge());
    let levels @ [bottom, top] = mesh.extent(mesh.up());
    let lines = exits
        .iter()
        .map(|exit| plumb_line(exit.at, mesh.up(), levels));
    for (exit, pieces) in exits.iter().zip(flow.transects(&Vec::from_iter(lines))) {
        let (ground, height) = (exit.at[mesh.up() as usize], top - bottom);
        let depth_at = |share: f64| ground - top + share * height;
        // Soil above the exit, as over a drain, makes it no ground.
        let Some(first) =
            (pieces.first()).filter(|own| depth_at(own.shares[0]).abs() < 1e-5 * height)
        else {
            continue;
        };
        let unbroken = (pieces.array_windows()).take_while(|[above, below]| below.follows(above));
        let pieces = &pieces[..=unbroken.count()];
        // Suction at the surface, as from evaporation, lifts nothing.
        let surface = match (&flow.soil(first.tetrahedron).curve, flow.heads()[exit.node]) {
            (Curve::Saturated, head) => head,
            (_, head) => head.max(ground),
        };
        // Soil that is thinner than a gauge is taken whole.
        let least = depth_at(pieces[pieces.len() - 1].shares[1]).clamp(0.1 * gauge, gauge);
        let mut offer = |column: Column<'a>| {
            if column.depth >= least && column.excess > NO_FLOW * column.depth {
                visit(column);
            }
        };
        let mut above = Column {
            node: exit.node,
            ..Column::default()
        };
        for (index, piece) in pieces.iter().enumerate() {
            let (unit_weight, end) = (
                flow.soil(piece.tetrahedron).unit_weight,
                depth_at(piece.shares[1]),
            );
            let submerged = unit_weight.unwrap_or(LIGHTEST) / UNIT_WEIGHT_OF_WATER - 1.0;
            let unweighed = unit_weight.is_none().then(|| flow.zone(piece.tetrahedron));
            let down_to = |depth: f64| Column {
                depth,
                excess: piece.head_at((depth + top - ground) / height) - surface,
                weight: above.weight + (depth - above.depth) * submerged,
                unweighed: above.unweighed + unweighed.map_or(0.0, |_| depth - above.depth),
                unweighed_zone: above.unweighed_zone.or(unweighed),
                ..above
            };
            if above.depth < least && least < end {
                offer(down_to(least));
            }
            above = down_to(end);
            let blanket = (pieces.get(index + 1)).and_then(|below| blanket(flow, piece, below));
            offer(Column { blanket, ..above });
        }
    }
}

fn blanket<'a>(flow: &'a Flow, above: &Piece, below: &Piece) -> Option<&'a str> {
    let (zone, ks) = (flow.zone(above.tetrahedron), |own: &Piece| {
        flow.soil(own.tetrahedron).ks
    });
    (ks(below) >= BLANKET_CONTRAST * ks(above) && zone != flow.zone(below.tetrahedron))
        .then_some(zone)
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
