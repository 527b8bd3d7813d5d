//! The progress bar.

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use progress::{Progress, Step};

/// Draws a bar for the outermost task that has a total: the first to report, until it is done.
/// The bar clears itself then, or when the last clone of the result is dropped.
pub fn bar() -> Progress {
    let shown = Mutex::new(Shown::default());
    Progress::new(move |step| {
        let mut shown = shown.lock().unwrap_or_else(PoisonError::into_inner);
        shown.follow(step);
        ControlFlow::Continue(())
    })
}

/// Counts the reports of a `task` whose total cannot be known, until the result is dropped.
pub fn counter(task: &'static str) -> Progress {
    let counter = styled(
        ProgressBar::no_length(),
        task,
        "{spinner} {prefix} {pos}  {elapsed}",
    );
    Progress::new(move |step| {
        counter.inc(u64::from(step.task == task));
        ControlFlow::Continue(())
    })
}

#[derive(Default)]
struct Shown(Option<(&'static str, ProgressBar)>);

impl Shown {
    fn follow(&mut self, step: Step) {
        let Some(total) = step.total else { return };
        let template = "{prefix} {wide_bar} {pos}/{len}  ETA {eta}";
        let start = || {
            (
                step.task,
                styled(ProgressBar::new(total as u64), step.task, template),
            )
        };
        let (task, bar) = self.0.get_or_insert_with(start);
        if *task == step.task {
            bar.set_length(total as u64);
            bar.set_position(step.done as u64);
            self.0.take_if(|_| step.done >= total);
        }
    }
}

/// It shows on a terminal only, and clears itself when dropped.
fn styled(bar: ProgressBar, label: &'static str, template: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is fixed and valid");
    bar.with_style(style)
        .with_prefix(label)
        .with_finish(ProgressFinish::AndClear)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_outermost_task_with_a_total_keeps_the_bar_until_it_is_done() {
        let mut shown = Shown::default();
        let mut after = |task, done, total| {
            shown.follow(Step { task, done, total });
            (shown.0.as_ref()).map(|(task, bar)| (*task, bar.position()))
        };
        assert_eq!(after("Trials", 1, None), None);
        assert_eq!(after("Dams", 0, Some(2)), Some(("Dams", 0)));
        assert_eq!(after("Times", 5, Some(5)), Some(("Dams", 0)));
        assert_eq!(after("Dams", 1, Some(2)), Some(("Dams", 1)));
        assert_eq!(after("Dams", 2, Some(2)), None);
        assert_eq!(after("Times", 3, Some(5)), Some(("Times", 3)));
    }
}
