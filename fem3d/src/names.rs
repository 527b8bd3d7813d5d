//! Suggestions for misspelt names.

/// The candidate that `word` was most likely meant to be, if any is close.
///
/// ```
/// assert_eq!(fem3d::closest_name("Upstram", ["upstream", "drain"]), Some("upstream"));
/// assert_eq!(fem3d::closest_name("crest", ["upstream", "drain"]), None);
/// ```
pub fn closest_name<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    const LEAST_LIKENESS: f64 = 0.75;
    let word = word.to_lowercase();
    candidates
        .into_iter()
        .map(|name| (strsim::jaro(&word, &name.to_lowercase()), name))
        .filter(|(likeness, _)| *likeness >= LEAST_LIKENESS)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}

/// A name that matches nothing of its kind.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("there is no {kind} named \"{name}\"; {}", self.advice())]
pub struct UnknownName {
    /// What was looked for: "region", "surface", "zone", "contact" or "boundary".
    pub kind: &'static str,
    /// The name that was given.
    pub name: String,
    /// The names that exist.
    pub known: Vec<String>,
}

impl UnknownName {
    /// The position of `name` among `known`.
    pub(crate) fn find<'a>(
        kind: &'static str,
        name: &str,
        known: impl Iterator<Item = &'a str> + Clone,
    ) -> Result<usize, Self> {
        known.clone().position(|n| n == name).ok_or_else(|| Self {
            kind,
            name: name.to_owned(),
            known: known.map(str::to_owned).collect(),
        })
    }

    fn advice(&self) -> String {
        match closest_name(&self.name, self.known.iter().map(String::as_str)) {
            Some(name) => format!("did you mean \"{name}\"?"),
            None if self.known.is_empty() => "the mesh names none".to_owned(),
            None => format!("use one of: {}", self.known.join(", ")),
        }
    }
}
