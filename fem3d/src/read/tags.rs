//! From the numbers that a file gives its nodes to their positions in the list.

use std::collections::HashMap;

use super::error::ReadFault;

#[derive(Default)]
pub(super) struct NodeTags {
    /// Positions by tag, for the usual tags: those not far above the number of nodes.
    dense: Vec<Option<u32>>,
    sparse: HashMap<u64, u32>,
    count: u32,
}

impl NodeTags {
    /// Gives `tag` to the next node.
    pub fn push(&mut self, tag: u64) -> Result<(), ReadFault> {
        if self.position(tag).is_some() {
            return Err(ReadFault::RepeatedNode(tag));
        }
        if tag < 4 * u64::from(self.count) + 1024 {
            self.dense
                .resize(self.dense.len().max(tag as usize + 1), None);
            self.dense[tag as usize] = Some(self.count);
        } else {
            self.sparse.insert(tag, self.count);
        }
        self.count += 1;
        Ok(())
    }

    pub fn find(&self, tag: u64) -> Result<u32, ReadFault> {
        match self.position(tag) {
            Some(position) => Ok(position),
            None => Err(ReadFault::UnknownNode(tag)),
        }
    }

    fn position(&self, tag: u64) -> Option<u32> {
        let dense = usize::try_from(tag)
            .ok()
            .and_then(|tag| *self.dense.get(tag)?);
        dense.or_else(|| self.sparse.get(&tag).copied())
    }
}
