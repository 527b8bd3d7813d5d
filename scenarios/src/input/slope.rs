//! Slopes, which engineers write in two opposite orders.

use super::{Dimension, InputError, Value};

impl Value<'_> {
    /// A slope as horizontal run per unit rise: `2.5`, `"2.5H:1V"` or `"1V:2.5H"`.
    pub fn slope(&self) -> Result<f64, InputError> {
        const FORMS: &str = "must be the run per unit rise, written as 2.5 or \"2.5H:1V\"";
        let text = self.text().unwrap_or_default().to_lowercase();
        let Some((first, second)) = text.split_once([':', '/']) else {
            // A per cent grade is rise over run, the other way up.
            let run = self
                .quantity(Dimension::Ratio)
                .ok()
                .filter(|_| !text.contains('%'));
            return run
                .filter(|&run| run >= 0.0)
                .ok_or_else(|| self.error(FORMS));
        };
        let side = |mark: char| {
            let number = [first, second]
                .into_iter()
                .find_map(|side| side.trim().strip_suffix(mark))?;
            Dimension::Ratio.parse(number).ok()
        };
        match (side('h'), side('v')) {
            (Some(run), Some(rise)) if run >= 0.0 && rise > 0.0 => Ok(run / rise),
            _ if text.contains(['h', 'v']) => Err(self.error(FORMS)),
            _ => Err(self.error(
                "that is ambiguous: some write rise to run, and others run to rise; \
                 mark the sides, as in \"2.5H:1V\"",
            )),
        }
    }
}
