//! Which planes each coarser grid leaves out, and what becomes of their flows.

/// The share of a removed plane's flows that its neighbours take over. All would suit heads that are
/// the same on the three planes, and none would suit those that are not.
const KEPT: f32 = 0.7;
/// A neighbour takes its full share if it conducts at least 1 / `ALIKE` as well, metre for metre.
const ALIKE: f32 = 2.0;

/// How the conductivities go along the extrusion.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Soils {
    Repeated,
    Changing,
}

/// A plane that a coarser grid leaves out.
#[derive(Debug)]
pub(super) struct Removal {
    pub plane: usize,
    /// The planes that then remain before and after it; itself where there is none.
    pub neighbours: [usize; 2],
    /// The shares of its flows that they take over.
    shares: [f32; 2],
    /// The length that it stands for, over that of each of them.
    sizes: [f32; 2],
}

/// Every second plane, then every second of those left, and so on until one remains.
pub(super) fn removals(z: &[f64]) -> Vec<Removal> {
    let width = |k: usize| (z[(k + 1).min(z.len() - 1)] - z[k.saturating_sub(1)]) as f32;
    let mut widths: Vec<f32> = (0..z.len()).map(width).collect();
    let removal = |(plane, spacing): (usize, usize)| {
        let before = plane.checked_sub(spacing).unwrap_or(plane);
        let after = if plane + spacing < z.len() {
            plane + spacing
        } else {
            plane
        };
        let backward = match [before, after].map(|other| (z[other] - z[plane]).abs()) {
            [0.0, _] => 0.0,
            [_, 0.0] => 1.0,
            [back, ahead] => (ahead / (back + ahead)) as f32,
        };
        let (neighbours, own) = ([before, after], widths[plane]);
        let shares = [backward, 1.0 - backward].map(|share| share * KEPT);
        let sizes = neighbours.map(|other| own / widths[other]);
        widths[before] += shares[0] * own;
        widths[after] += shares[1] * own;
        Removal {
            plane,
            neighbours,
            shares,
            sizes,
        }
    };
    let spacings = (0..z.len().ilog2()).map(|depth| 1 << depth);
    let planes = |spacing: usize| (spacing - 1..z.len()).step_by(2 * spacing);
    spacings
        .flat_map(|spacing| planes(spacing).map(move |plane| (plane, spacing)))
        .map(removal)
        .collect()
}

/// Where a coarse plane passes through a hole, it takes over the slopes on those faces of the hole
/// that lie between it and its neighbours: they are the way round. A plane that a conduit cuts in
/// two would otherwise trap the water above, and answer with heads a million times too high.
#[inline(always)]
pub(super) fn bridge_holes(slopes: &mut [f32]) {
    if slopes.iter().fold(true, |all, &slope| all & (slope != 0.0)) {
        return;
    }
    for depth in (1..=slopes.len().ilog2()).rev() {
        let spacing = 1 << depth;
        for plane in (spacing - 1..slopes.len()).step_by(2 * spacing) {
            if slopes[plane] == 0.0 {
                let is_open = |slope: &&f32| **slope != 0.0;
                let before = slopes[plane + 1 - spacing..plane].iter().rfind(is_open);
                let after = slopes[plane..].iter().take(spacing).find(is_open);
                slopes[plane] = KEPT * before.into_iter().chain(after).sum::<f32>();
            }
        }
    }
}

impl Removal {
    /// Adds the plane's value to its neighbours'. All goes one way if the other `is_open` to none.
    #[inline(always)]
    pub fn share_out(&self, values: &mut [f32], is_open: [bool; 2]) {
        let value = values[self.plane];
        let shares = match is_open {
            [true, true] => self.shares,
            _ => [0, 1].map(|side| f32::from(is_open[side] && self.shares[side] > 0.0)),
        };
        values[self.neighbours[0]] += shares[0] * value;
        values[self.neighbours[1]] += shares[1] * value;
    }

    /// The largest value of the plane that each neighbour is like.
    #[inline(always)]
    fn limits(&self, values: &[f32]) -> [f32; 2] {
        [0, 1].map(|side| ALIKE * self.sizes[side] * values[self.neighbours[side]].abs())
    }

    /// Adds the plane's value to its neighbours', as far as they are like it. Sand's flows, given to
    /// a plane of clay, would pin that plane's heads.
    #[inline(always)]
    pub fn share_in_kind(&self, values: &mut [f32]) {
        let (value, limits) = (values[self.plane], self.limits(values));
        let most = [0, 1].map(|side| self.shares[side] * limits[side]);
        let own = [0, 1].map(|side| most[side].min(self.shares[side] * value.abs()));
        for side in 0..2 {
            let offered = KEPT * value.abs() - own[1 - side];
            values[self.neighbours[side]] += offered.min(most[side]).copysign(value);
        }
    }

    /// Shares out what a node loses. A neighbour with no like loss of its own meets it in series
    /// with the `outward` slope between them.
    #[inline(always)]
    pub fn share_loss(&self, lost: &mut [f32], outward: [f32; 2]) {
        let (loss, limits) = (lost[self.plane], self.limits(lost));
        let is_like = [0, 1].map(|side| outward[side] > 0.0 && limits[side] > loss.abs());
        self.share_out(lost, is_like);
        let diagonal = outward[0] + outward[1] + loss.abs() + 1e-30;
        for side in (0..2).filter(|&side| !is_like[side]) {
            lost[self.neighbours[side]] += loss * (outward[side] / diagonal);
        }
    }
}
