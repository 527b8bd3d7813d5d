//! Joins directed links into paths.

use std::collections::{BTreeMap, BTreeSet};

/// The paths that `links` form end to start. A closed path repeats its first key.
pub(super) fn chain<K: Ord + Copy>(links: &[[K; 2]]) -> Vec<Vec<K>> {
    let mut successors: BTreeMap<K, Vec<K>> = BTreeMap::new();
    for &[from, to] in links {
        successors.entry(from).or_default().push(to);
    }
    // Open paths go first, so that none is entered in its middle.
    let reached: BTreeSet<K> = links.iter().map(|link| link[1]).collect();
    let (inner, first): (Vec<K>, Vec<K>) =
        (links.iter().map(|link| link[0])).partition(|key| reached.contains(key));
    let mut follow = |key: &K| successors.get_mut(key)?.pop();
    (first.into_iter().chain(inner))
        .map(|start| std::iter::successors(Some(start), &mut follow).collect::<Vec<K>>())
        .filter(|path| path.len() > 1)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_in_any_order_give_whole_paths_and_loops() {
        let paths = chain(&[[2, 3], [8, 9], [1, 2], [7, 8], [9, 7], [3, 4]]);
        assert_eq!(paths, [vec![1, 2, 3, 4], vec![8, 9, 7, 8]]);
    }
}
