//! The one hook through which long work reports, and is cancelled.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use progress::{Cancelled, Progress};
//!
//! let progress = Progress::new(|step| match step.done {
//!     ..2 => ControlFlow::Continue(()),
//!     _ => ControlFlow::Break(()),
//! });
//! assert_eq!(progress.report("Dams", 1, Some(9)), Ok(()));
//! assert_eq!(progress.report("Dams", 2, Some(9)), Err(Cancelled));
//! assert_eq!(Progress::NONE.report("Dams", 2, Some(9)), Ok(()));
//! ```

mod tally;

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

pub use tally::Tally;

/// How far one task has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// What is counted, such as "Output times". Tasks may run inside one another.
    pub task: &'static str,
    /// How many are done.
    pub done: usize,
    /// How many there will be, if that is known.
    pub total: Option<usize>,
}

type Hook = dyn Fn(Step) -> ControlFlow<()> + Send + Sync;

/// Who watches the work. Clones share the watcher.
#[derive(Clone, Default)]
pub struct Progress(Option<Arc<Hook>>);

/// The watcher asked the work to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the work was cancelled")]
pub struct Cancelled;

impl Progress {
    /// Nobody watches, and nothing is cancelled.
    pub const NONE: Self = Self(None);

    /// `watch` is called often, and from any thread. It cancels the work by breaking.
    pub fn new(watch: impl Fn(Step) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(watch)))
    }

    /// Tells the watcher, and says whether to go on.
    pub fn report(
        &self,
        task: &'static str,
        done: usize,
        total: Option<usize>,
    ) -> Result<(), Cancelled> {
        let step = Step { task, done, total };
        match &self.0 {
            Some(watch) if watch(step).is_break() => Err(Cancelled),
            _ => Ok(()),
        }
    }
}

impl fmt::Debug for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Progress").finish_non_exhaustive()
    }
}
