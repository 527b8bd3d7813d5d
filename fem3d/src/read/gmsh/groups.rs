//! From Gmsh's entities and physical groups to named regions and surfaces.

use std::collections::BTreeMap;

/// The elements of one dimension: volumes hold tetrahedra's indices, and the others hold corners.
#[derive(Default)]
pub(super) struct Groups<T> {
    pub names: BTreeMap<i64, String>,
    /// Format 4 lists each entity's physical groups apart from its elements.
    pub physical_tags: BTreeMap<i64, Vec<i64>>,
    /// By entity, and by the physical tag that format 2.2 gives each element (0 for none).
    pub members: BTreeMap<(i64, i64), Vec<T>>,
}

impl<T: Copy + Ord> Groups<T> {
    pub fn add(&mut self, group: (i64, i64), member: T) {
        self.members.entry(group).or_default().push(member);
    }

    fn tags_of(&self, (entity, physical): (i64, i64)) -> Vec<i64> {
        let listed = self
            .physical_tags
            .get(&entity)
            .filter(|tags| !tags.is_empty());
        listed.cloned().unwrap_or_else(|| vec![physical])
    }

    pub fn has_physical_groups(&self) -> bool {
        !self.names.is_empty() || self.members.keys().any(|&key| self.tags_of(key) != [0])
    }

    /// Every group under its name, and under its tag unless another group has that as its name.
    pub fn named(&self, with_entities: bool) -> Vec<(String, Vec<T>)> {
        let mut groups = BTreeMap::<String, Vec<T>>::new();
        for (&key @ (entity, _), members) in &self.members {
            for tag in self
                .tags_of(key)
                .into_iter()
                .chain(with_entities.then_some(entity))
            {
                let number = Some(tag.to_string())
                    .filter(|number| !self.names.values().any(|name| name == number));
                for name in self.names.get(&tag).cloned().into_iter().chain(number) {
                    groups.entry(name).or_default().extend(members);
                }
            }
        }
        for members in groups.values_mut() {
            members.sort_unstable();
            members.dedup();
        }
        groups.into_iter().collect()
    }
}
