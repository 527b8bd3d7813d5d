//! The names of a sweep's files.

use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::DEFAULT_DATASET;

/// Such as `data/paper-heights-40-90.parquet`, so that a variant never takes the whole study's place.
pub(super) fn dataset_file(study: &str, choices: &[(&str, String)]) -> PathBuf {
    const LONGEST: usize = 80;
    let part = |(option, value): &(&str, String)| format!("-{option}-{}", value.replace(',', "-"));
    let mut choices: String = choices.iter().map(part).collect();
    // A setting may hold any character.
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-._=".contains(c);
    if choices.len() > LONGEST || !choices.chars().all(is_plain) {
        choices = format!("-{:.12}", hex::encode(Sha256::digest(choices)));
    }
    Path::new(DEFAULT_DATASET).with_file_name(format!("{}{choices}.parquet", file_stem(study)))
}

/// A study's name, which is free text, as the start of a file's name that any system allows.
pub(super) fn file_stem(name: &str) -> String {
    /// Of a name's 255 bytes, the rest are for options, endings and drafts.
    const LONGEST: usize = 120;
    let name = name.trim().trim_start_matches('.');
    let name = &name[..name.floor_char_boundary(LONGEST)];
    let stem = name.replace(|c: char| c.is_control() || r#"<>:"/\|?*"#.contains(c), "-");
    // Windows keeps some names for devices, whatever follows a dot.
    let start = stem.split('.').next().unwrap_or_default().trim_end();
    let start = start.to_ascii_uppercase();
    let port = (start.strip_prefix("COM")).or(start.strip_prefix("LPT"));
    let is_device = ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&&*start)
        || port.is_some_and(|port| port.parse().is_ok_and(char::is_numeric));
    match is_device || stem.is_empty() {
        true => format!("study-{stem}"),
        false => stem,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_study_name_gives_a_file_name_that_windows_allows() {
        for (name, stem) in [
            ("São Simão 2.1", "São Simão 2.1"),
            ("a/b\\c: \"d\"<e>|f?*\n", "a-b-c- -d--e--f--"),
            ("nul", "study-nul"),
            ("Com3 .old", "study-Com3 .old"),
            ("company", "company"),
            ("..", "study-"),
            (&"é".repeat(200), &"é".repeat(60)),
        ] {
            assert_eq!(file_stem(name), stem);
        }
    }

    #[test]
    fn long_lists_of_heights_get_short_names_of_their_own() {
        let [a, b] =
            ["10,", "11,"].map(|height| dataset_file("paper", &[("heights", height.repeat(99))]));
        assert!(a != b && a.as_os_str().len() < 40, "{a:?}");
    }
}
