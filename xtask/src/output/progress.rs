//! The progress bar.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar over `total` steps, with the time left. It shows on a terminal only, and clears itself when dropped.
pub fn progress_bar(label: &'static str, total: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {pos}/{len}  ETA {eta}  {msg}")
        .expect("the template is fixed and valid");
    ProgressBar::new(total as u64)
        .with_style(style)
        .with_prefix(label)
        .with_finish(ProgressFinish::AndClear)
}
