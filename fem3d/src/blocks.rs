//! Splits the nodes of a large problem into runs that threads work on side by side.
//!
//! The split depends on the problem's size alone, so results do not depend on the thread count.

use std::ops::Range;

use rayon::prelude::*;

/// Below this, a solve takes less time than is worth sharing; callers run several at once instead.
pub(crate) const FEWEST_SHARED: usize = 32_000;
/// A coarse grid of a shared problem finds the threads awake, so far smaller blocks pay.
const FEWEST_COARSE: usize = 1500;
const MOST_BLOCKS: usize = 16;

/// The length of each block of `size` nodes; the last may be shorter.
pub(crate) fn block_length(size: usize) -> usize {
    let blocks = (size / FEWEST_SHARED)
        .checked_ilog(4)
        .map_or(1, |quadruplings| 2 << quadruplings);
    size.div_ceil(MOST_BLOCKS.min(blocks)).max(1)
}

/// The same for a coarse grid, if the one above it has `finer_blocks`.
pub(crate) fn coarse_block_length(size: usize, finer_blocks: usize) -> usize {
    let blocks = 1 << (size / FEWEST_COARSE).max(1).ilog2();
    size.div_ceil(finer_blocks.min(blocks)).max(1)
}

/// The numbered rows of a table, which threads share if it is large.
pub(crate) fn by_rows<T: Send>(
    table: &mut [T],
    width: usize,
) -> impl IndexedParallelIterator<Item = (usize, &mut [T])> {
    let rows = table.par_chunks_exact_mut(width).enumerate();
    rows.with_min_len(FEWEST_SHARED / width)
}

/// Runs `work` on a thread of the pool if it will be shared, which makes sharing much cheaper.
pub(crate) fn within_pool<T: Send>(size: usize, work: impl FnOnce() -> T + Send) -> T {
    if size < FEWEST_SHARED {
        work()
    } else {
        rayon::scope(|_| work())
    }
}

/// The blocks of a graph whose edges `[a, b]` have `a < b` and are sorted by the point of `a`.
/// A block holds its points on all `planes`.
#[derive(Clone, Debug)]
pub(crate) struct Blocks {
    pub length: usize,
    pub list: Vec<Block>,
    /// The edges that end in a later block than they start in.
    pub cut: Vec<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub nodes: Range<usize>,
    /// Those that start in it.
    pub edges: Range<usize>,
}

impl Blocks {
    pub fn new<Edge>(
        size: usize,
        length: usize,
        planes: usize,
        edges: &[Edge],
        ends: impl Fn(&Edge) -> [u32; 2],
    ) -> Self {
        let length = length.next_multiple_of(planes);
        let first_edge =
            |node: usize| edges.partition_point(|edge| (ends(edge)[0] as usize) < node);
        let block = |start: usize| Block {
            nodes: start..size.min(start + length),
            edges: first_edge(start)..first_edge(start + length),
        };
        let list: Vec<Block> = (0..size).step_by(length).map(block).collect();
        let mut cut = Vec::new();
        for block in &list[..list.len() - 1] {
            let leaves = |&edge: &usize| ends(&edges[edge])[1] as usize >= block.nodes.end;
            cut.extend(block.edges.clone().filter(leaves));
        }
        Self { length, list, cut }
    }

    /// Cuts values that belong to the edges into those of each block.
    pub fn by_block<'a, T>(&self, mut values: &'a mut [T], planes: usize) -> Vec<&'a mut [T]> {
        let take = |block: &Block| {
            values
                .split_off_mut(..block.edges.len() * planes)
                .unwrap_or_default()
        };
        self.list.iter().map(take).collect()
    }
}

impl Block {
    /// The positions of an edge's ends among the block's nodes. That of a cut edge's far end is
    /// past the last.
    #[inline(always)]
    pub fn local(&self, ends: [u32; 2]) -> [usize; 2] {
        ends.map(|node| (node as usize).wrapping_sub(self.nodes.start))
    }
}
