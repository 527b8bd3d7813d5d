//! The progress bar.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use progress::{Progress, Step};

use super::Output;

impl Output<'_> {
    /// Draws a bar for the outermost task that has a total: the first to report, until it is done.
    /// The bar clears itself then, or when the last clone of the result is dropped.
    pub fn bar(self) -> Progress {
        let (shown, caller) = (Mutex::new(Shown::default()), Arc::clone(self.0));
        self.watch(move |step| {
            let mut shown = shown.lock().unwrap_or_else(PoisonError::into_inner);
            shown.follow(step, || caller.bar_target());
        })
    }

    /// Counts the reports of a `task` whose total cannot be known, until the result is dropped.
    pub fn counter(self, task: &'static str) -> Progress {
        let template = "{spinner} {prefix} {pos}  {elapsed}";
        let counter = styled(self.0.bar_target(), task, template);
        self.watch(move |step| counter.inc(u64::from(step.task == task)))
    }

    /// Shows nothing, but lets the caller cancel.
    pub fn unseen(self) -> Progress {
        self.watch(|_| ())
    }

    fn watch(self, follow: impl Fn(Step) + Send + Sync + 'static) -> Progress {
        let caller = Arc::clone(self.0);
        Progress::new(move |step| {
            follow(step);
            match caller.has_cancelled() {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        })
    }
}

#[derive(Default)]
struct Shown(Option<(&'static str, ProgressBar)>);

impl Shown {
    fn follow(&mut self, step: Step, target: impl FnOnce() -> ProgressDrawTarget) {
        let Some(total) = step.total else { return };
        let template = "{prefix} {wide_bar} {pos}/{len}  ETA {eta}";
        let start = || (step.task, styled(target(), step.task, template));
        let (task, bar) = self.0.get_or_insert_with(start);
        if *task == step.task {
            bar.set_length(total as u64);
            bar.set_position(step.done as u64);
            self.0.take_if(|_| step.done >= total);
        }
    }
}

/// It clears itself when dropped.
fn styled(target: ProgressDrawTarget, label: &'static str, template: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is fixed and valid");
    ProgressBar::with_draw_target(None, target)
        .with_style(style)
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
            shown.follow(Step { task, done, total }, ProgressDrawTarget::hidden);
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
