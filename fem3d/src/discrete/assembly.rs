//! The saturated conductance of every edge, summed from the elements round it.

use nalgebra::Vector3;

use super::ground::{Ground, widen};
use super::shares::{Share, for_each_share};

/// An edge's share of the elements of one zone, on every plane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    /// The lower first. An edge from a point to itself goes on to the next plane.
    pub points: [u32; 2],
    pub zone: u32,
    /// The elevations of its lower and upper end.
    pub ends: [f64; 2],
    /// The lowest and highest elevation in those elements.
    pub reach: [f64; 2],
    /// The squared sine of its slope.
    pub steepness: f64,
}

/// The off-diagonal entries of the saturated stiffness matrix, negated, and kept apart by zone.
pub(crate) struct Spans<'a> {
    ground: &'a Ground,
    pub planes: usize,
    pub list: Vec<Span>,
    conductances: Vec<f64>,
    /// Spans are chained by their first point, and the last bits of their second.
    newest: Vec<[u32; CHAINS]>,
    chain: Vec<ChainEntry>,
}

#[derive(Clone, Copy)]
struct ChainEntry {
    second_point: u32,
    zone: u32,
    older: u32,
}

/// For each point. With about one span in each, a search seldom takes a wrong turn.
const CHAINS: usize = 8;
const END: u32 = u32::MAX;

impl<'a> Spans<'a> {
    pub fn new(ground: &'a Ground) -> Self {
        let (points, planes) = (ground.points(), ground.planes());
        // By Euler's formula, with some to spare for the surface and the seams between zones.
        let expected = match ground.mesh.is_plane() || planes > 1 {
            true => 4 * points,
            false => (points + ground.zone_of.len()) * 5 / 4,
        };
        let mut spans = Self {
            ground,
            planes,
            list: Vec::with_capacity(expected),
            conductances: Vec::with_capacity(expected * planes),
            newest: vec![[END; CHAINS]; points],
            chain: Vec::with_capacity(expected),
        };
        for_each_share(
            ground,
            #[inline(always)]
            |share| {
                let index = spans.find(&share).unwrap_or_else(|| spans.start(&share));
                let reach = &mut spans.list[index].reach;
                *reach = widen(*reach, share.reach);
                share.add_to(ground, &mut spans.conductances[index * planes..][..planes]);
            },
        );
        spans
    }

    /// A span's conductance from each plane, in m²/s; 0 where there is no such edge.
    pub fn conductances(&self, span: usize) -> &[f64] {
        &self.conductances[span * self.planes..][..self.planes]
    }

    /// The span that a share is part of.
    #[inline(always)]
    pub fn find(&self, share: &Share) -> Option<usize> {
        let [first, second] = self.points(share);
        let mut index = self.newest[first as usize][second as usize % CHAINS] as usize;
        loop {
            let entry = self.chain.get(index)?;
            if entry.second_point == second && entry.zone == share.zone {
                return Some(index);
            }
            index = entry.older as usize;
        }
    }

    #[inline(always)]
    fn points(&self, share: &Share) -> [u32; 2] {
        let [a, b] = share.ends.map(|node| self.ground.place(node)[0]);
        [a.min(b), a.max(b)]
    }

    fn start(&mut self, share: &Share) -> usize {
        let (ground, index, points) = (self.ground, self.list.len(), self.points(share));
        let newest = &mut self.newest[points[0] as usize][points[1] as usize % CHAINS];
        self.chain.push(ChainEntry {
            second_point: points[1],
            zone: share.zone,
            older: std::mem::replace(newest, index as u32),
        });
        let position = |node| Vector3::from(ground.position(ground.independent(node)));
        let ([a, b], ends) = (share.ends.map(position), ground.reach(&share.ends));
        self.list.push(Span {
            points,
            zone: share.zone,
            ends,
            reach: share.reach,
            steepness: (ends[1] - ends[0]).powi(2) / ((b - a).norm_squared() + f64::MIN_POSITIVE),
        });
        self.conductances.resize(self.list.len() * self.planes, 0.0);
        index
    }
}
