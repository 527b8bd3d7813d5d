//! The text of a user's file, in whatever encoding it was saved.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// The detector is slow, so it sees only this much beyond a file's plain ASCII start.
const SAMPLE_BYTES: usize = 16 << 10;

/// A few accents fit several code pages. A Western domain makes the detector prefer Windows-1252.
const WESTERN: Option<&[u8]> = Some(b"pt");

/// Decodes UTF-8, UTF-16 with its byte-order mark, or a code page such as Windows-1252.
///
/// ```
/// assert_eq!(text::decode(b"S\xe3o Sim\xe3o, 2 m\xb3/s"), "São Simão, 2 m³/s");
/// assert_eq!(text::decode(b"\xff\xfeS\0\xe3\0o\0"), "São");
/// assert_eq!(text::decode("\u{feff}São".as_bytes()), "São");
/// ```
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let end = Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES;
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes.get(..end).unwrap_or(bytes), end >= bytes.len());
    let (text, ..) = detector.guess(WESTERN, Utf8Detection::Allow).decode(bytes);
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lone_accent_or_symbol_survives_in_utf_8_and_windows_1252() {
        let samples = [
            "# Fundação",
            "name = \"núcleo\"",
            "ks = \"3 µm/s\"",
            "# 26°",
            "q (m³/s);A (m²)",
            "São – “x” 1;8,25e-05",
            "Itá|1",
            "é",
            "Müller,Größe",
            "Peñón,Ñ",
            "Åsele,Tromsø",
            "crête à l'aval",
            "nº 3, 1ª",
            "± 5 €",
            "1\u{a0}234",
            "SEÇÃO",
        ];
        for sample in samples {
            let (legacy, ..) = encoding_rs::WINDOWS_1252.encode(sample);
            assert_eq!(decode(&legacy), sample);
            assert_eq!(decode(sample.as_bytes()), sample);
        }
    }

    #[test]
    fn a_sample_that_ends_within_a_letter_is_still_utf_8() {
        let text = format!("é-{}", "ã".repeat(SAMPLE_BYTES));
        assert_eq!(decode(text.as_bytes()), text);
    }
}
