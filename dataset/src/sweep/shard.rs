//! One machine's share of a sweep.

use std::fmt;
use std::iter::StepBy;
use std::ops::Range;
use std::str::FromStr;

/// Share `I` of `N`, counted from 0 and written `I/N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: usize,
    count: usize,
}

/// The text or the numbers name no shard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "a shard is I/N, where I counts from 0 to N - 1: the four shards of a sweep are 0/4 to 3/4"
)]
pub struct ShardError;

impl Shard {
    pub(super) const WHOLE: Self = Self { index: 0, count: 1 };

    /// Share `index` of `count`.
    pub fn new(index: usize, count: usize) -> Result<Self, ShardError> {
        (index < count)
            .then_some(Self { index, count })
            .ok_or(ShardError)
    }

    /// Every Nth of `count` tasks, so that each shard gets dams of every height.
    pub(super) fn of(self, count: usize) -> StepBy<Range<usize>> {
        (self.index..count).step_by(self.count)
    }
}

impl FromStr for Shard {
    type Err = ShardError;

    fn from_str(text: &str) -> Result<Self, ShardError> {
        let (index, count) = text.split_once('/').ok_or(ShardError)?;
        let number = |text: &str| text.trim().parse().map_err(|_| ShardError);
        Self::new(number(index)?, number(count)?)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shards_hold_every_item_once() {
        let items: Vec<usize> = (0..10).collect();
        for count in [1, 3, 10, 25] {
            let shards =
                (0..count).map(|index| format!("{index}/{count}").parse::<Shard>().unwrap());
            let mut dealt: Vec<usize> = shards.flat_map(|shard| shard.of(10)).collect();
            dealt.sort_unstable();
            assert_eq!(dealt, items);
        }
    }

    #[test]
    fn a_shard_outside_its_count_is_refused() {
        for text in ["4/4", "0/0", "-1/4", "1", "a/b", "1/2/3"] {
            assert_eq!(text.parse::<Shard>(), Err(ShardError), "{text}");
        }
    }
}
