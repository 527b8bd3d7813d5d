//! A terminal of one line, which Python copies to its own standard error: a notebook sees no other.

use std::io;
use std::sync::{Arc, Mutex};

use indicatif::TermLike;

use crate::locked;

#[derive(Debug)]
pub struct Line {
    draft: Mutex<String>,
    shown: Arc<Mutex<String>>,
}

impl Line {
    /// `shown` always holds the last line that was drawn whole.
    pub fn shown_in(shown: &Arc<Mutex<String>>) -> Self {
        Self {
            draft: Mutex::default(),
            shown: Arc::clone(shown),
        }
    }
}

impl TermLike for Line {
    fn width(&self) -> u16 {
        72
    }

    fn write_str(&self, text: &str) -> io::Result<()> {
        locked(&self.draft).push_str(text);
        Ok(())
    }

    fn write_line(&self, text: &str) -> io::Result<()> {
        self.write_str(text)
    }

    fn flush(&self) -> io::Result<()> {
        let draft = std::mem::take(&mut *locked(&self.draft));
        draft.trim().clone_into(&mut locked(&self.shown));
        Ok(())
    }

    fn clear_line(&self) -> io::Result<()> {
        Ok(())
    }

    fn move_cursor_up(&self, _: usize) -> io::Result<()> {
        Ok(())
    }

    fn move_cursor_down(&self, _: usize) -> io::Result<()> {
        Ok(())
    }

    fn move_cursor_left(&self, _: usize) -> io::Result<()> {
        Ok(())
    }

    fn move_cursor_right(&self, _: usize) -> io::Result<()> {
        Ok(())
    }
}
