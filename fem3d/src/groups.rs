//! Lists of items, one list per key, in two flat arrays.

use std::ops::Range;

#[derive(Clone, Debug)]
pub(crate) struct Groups<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy + Default> Groups<T> {
    /// Groups `(key, item)` pairs, keeping their order. Keys are below `keys`.
    pub fn new(keys: usize, pairs: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        // Counts go two places along, so that filling leaves each start in its place.
        let mut starts = vec![0; keys + 2];
        pairs
            .clone()
            .for_each(|(key, _)| starts[key as usize + 2] += 1);
        for key in 2..starts.len() {
            starts[key] += starts[key - 1];
        }
        let mut items = vec![T::default(); starts[keys + 1] as usize];
        pairs.for_each(|(key, item)| {
            let next = &mut starts[key as usize + 1];
            items[*next as usize] = item;
            *next += 1;
        });
        starts.pop();
        Self { starts, items }
    }

    /// Every item, in order of key.
    pub fn all(&self) -> &[T] {
        &self.items
    }

    #[inline]
    pub fn of(&self, key: usize) -> &[T] {
        &self.items[self.range(key)]
    }

    /// Where the items of `key` are in [`Groups::all`].
    #[inline]
    pub fn range(&self, key: usize) -> Range<usize> {
        self.starts[key] as usize..self.starts[key + 1] as usize
    }

    pub fn sort_each_by_key<K: Ord>(&mut self, order: impl Fn(&T) -> K) {
        for key in 0..self.len() {
            let range = self.range(key);
            self.items[range].sort_by_key(&order);
        }
    }

    /// The number of keys.
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }
}

impl Groups<u32> {
    /// Each key with each of its items.
    pub fn pairs(&self) -> impl Iterator<Item = (u32, u32)> + Clone {
        let pairs = |key: usize| self.of(key).iter().map(move |&item| (key as u32, item));
        (0..self.len()).flat_map(pairs)
    }

    /// For each key, the keys that have it as an item, ascending.
    pub fn transposed(&self) -> Self {
        Self::new(self.len(), self.pairs().map(|(key, item)| (item, key)))
    }

    /// Where an item of `key` is in [`Groups::all`].
    pub fn position(&self, key: usize, item: u32) -> Option<usize> {
        self.range(key).find(|&index| self.items[index] == item)
    }
}

impl Groups<[u32; 2]> {
    /// For each node, `[edge index, 0 or 1]` of every end of an edge that is at it.
    pub fn ends(nodes: usize, edges: impl Iterator<Item = [u32; 2]> + Clone) -> Self {
        let both = |(edge, [a, b]): (u32, [u32; 2])| [(a, [edge, 0]), (b, [edge, 1])];
        Self::new(nodes, (0..).zip(edges).flat_map(both))
    }

    /// For each node, `[neighbour, edge index]` of every edge that meets it.
    pub fn incidence(nodes: usize, edges: impl Iterator<Item = [u32; 2]> + Clone) -> Self {
        let both_ways = |(edge, [a, b]): (u32, [u32; 2])| [(a, [b, edge]), (b, [a, edge])];
        Self::new(nodes, (0..).zip(edges).flat_map(both_ways))
    }
}
