//! One count for many threads.

use std::sync::{Mutex, PoisonError};

use crate::{Cancelled, Progress};

/// A task that several threads work on. The watcher never sees its count fall, and need break only
/// once to stop them all.
#[derive(Debug)]
pub struct Tally {
    progress: Progress,
    task: &'static str,
    total: usize,
    done: Mutex<Result<usize, Cancelled>>,
}

impl Tally {
    /// Reports that none of `total` is done.
    pub fn start(progress: &Progress, task: &'static str, total: usize) -> Result<Self, Cancelled> {
        progress.report(task, 0, Some(total))?;
        Ok(Self {
            progress: progress.clone(),
            task,
            total,
            done: Mutex::new(Ok(0)),
        })
    }

    /// Reports that `count` more are done.
    pub fn add(&self, count: usize) -> Result<(), Cancelled> {
        let mut done = self.done.lock().unwrap_or_else(PoisonError::into_inner);
        let sum = (*done)? + count;
        *done = (self.progress.report(self.task, sum, Some(self.total))).map(|()| sum);
        done.map(drop)
    }

    /// Asks whether to go on, in the middle of one item.
    pub fn check(&self) -> Result<(), Cancelled> {
        self.add(0)
    }
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use super::*;

    #[test]
    fn one_break_cancels_for_good() {
        let progress = Progress::new(|step| match step.done {
            3 => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        });
        let tally = Tally::start(&progress, "Dams", 9).unwrap();
        let answers = [2, 0, 1, 1].map(|count| tally.add(count));
        assert_eq!(answers, [Ok(()), Ok(()), Err(Cancelled), Err(Cancelled)]);
    }
}
