//! A watcher that remembers.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use progress::{Progress, Step};

/// What `work` gives and reports, when it is cancelled at the report of this number and no other.
pub fn watched<T>(cancel_at: Option<usize>, work: impl FnOnce(&Progress) -> T) -> (T, Vec<Step>) {
    let steps = Arc::new(Mutex::new(Vec::new()));
    let seen = Arc::clone(&steps);
    let outcome = work(&Progress::new(move |step| {
        let mut seen = seen.lock().unwrap();
        seen.push(step);
        match cancel_at == Some(seen.len()) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    }));
    (outcome, steps.lock().unwrap().clone())
}

/// The task's count rises from nothing to its total, and reaches that once.
#[track_caller]
pub fn assert_counts_to(steps: &[Step], task: &str, total: usize) {
    let steps = Vec::from_iter(steps.iter().filter(|step| step.task == task));
    assert!(
        steps.iter().all(|step| step.total == Some(total)),
        "{:?}",
        steps[0]
    );
    assert!(steps[0].done == 0 && steps.is_sorted_by_key(|step| step.done));
    let reached = steps.iter().position(|step| step.done == total);
    assert_eq!(reached, Some(steps.len() - 1));
}
