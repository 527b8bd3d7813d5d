//! Numbers as people and spreadsheets write them.

use super::column::Texts;

/// Why a cell gives no number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NumberError {
    /// Text, or an infinity.
    #[error("is not a finite number; leave the cell empty if its value is missing")]
    NotANumber,
    /// Such as `1,234`, where the rest of the file does not say what the comma means.
    #[error(
        "could have a decimal mark or a thousands separator; \
         save the file with one kind of decimal mark and no thousands separators"
    )]
    Ambiguous,
}

/// The decimal marks that some cells are known to use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Marks {
    point: bool,
    comma: bool,
}

impl Marks {
    pub const NONE: Self = Self {
        point: false,
        comma: false,
    };
    pub const POINT: Self = Self {
        point: true,
        comma: false,
    };
    pub const COMMA: Self = Self {
        point: false,
        comma: true,
    };

    /// The mark that this cell proves: the comma for `2,5` and `1.234.567`, and none for `1,234`.
    pub fn proved_by(cell: &[u8]) -> Self {
        if !cell.iter().any(|byte| b".,".contains(byte)) {
            return Self::NONE;
        }
        match readings(cell) {
            [Some(_), None] => Self::POINT,
            [None, Some(_)] => Self::COMMA,
            _ => Self::NONE,
        }
    }

    /// The marks that any cell of a column proves.
    pub fn proved_in(cells: &Texts) -> Self {
        cells
            .filled()
            .map(Self::proved_by)
            .fold(Self::NONE, Self::and)
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            point: self.point || other.point,
            comma: self.comma || other.comma,
        }
    }

    pub fn or_if_none(self, other: Self) -> Self {
        if self == Self::NONE { other } else { self }
    }
}

/// Whether a cell says that it has no value.
pub(super) fn is_missing(cell: &[u8]) -> bool {
    const WORDS: [&str; 10] = [
        "", "-", "NA", "N/A", "#N/A", "#N/D", "<NA>", "NaN", "-NaN", "null",
    ];
    WORDS
        .iter()
        .any(|word| cell.trim_ascii().eq_ignore_ascii_case(word.as_bytes()))
}

/// The truth value that a cell spells, if any.
pub(super) fn flag(cell: &[u8]) -> Option<bool> {
    let is = |word: &str| cell.trim_ascii().eq_ignore_ascii_case(word.as_bytes());
    if is("true") || is("verdadeiro") {
        Some(true)
    } else {
        (is("false") || is("falso")).then_some(false)
    }
}

/// Whether a cell is a number in any locale.
pub(super) fn is_number(cell: &[u8]) -> bool {
    readings(cell) != [None, None]
}

/// The number in a cell, among others that use these decimal marks.
pub(super) fn parse(cell: &[u8], marks: Marks) -> Result<f64, NumberError> {
    match (readings(cell), marks) {
        ([None, None], _) => Err(NumberError::NotANumber),
        ([Some(value), None] | [None, Some(value)], _) => Ok(value),
        ([Some(point), Some(comma)], _) if point == comma => Ok(point),
        // `1.234` among decimal commas is as likely a slip as a thousand, so only the known mark is trusted.
        ([Some(point), _], Marks::POINT) if cell.contains(&b'.') => Ok(point),
        ([_, Some(comma)], Marks::COMMA) if cell.contains(&b',') => Ok(comma),
        _ => Err(NumberError::Ambiguous),
    }
}

/// The cell's value if it is written as programs write numbers.
pub(super) fn plain(cell: &[u8]) -> Option<f64> {
    str::from_utf8(cell)
        .ok()?
        .parse()
        .ok()
        .filter(|value: &f64| value.is_finite())
}

/// Whether a program would write the cell's value as the cell stands, so that storing only the
/// value loses nothing: true of `30`, `3.0` and `8.25e-05`, and false of `007`, `1.10` and `1E5`.
pub(super) fn is_canonical(cell: &[u8]) -> bool {
    /// Longer runs of digits are ids, which a float may round.
    const LARGEST: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    plain(cell).is_some_and(|value| {
        let cell = String::from_utf8_lossy(cell).replace("E-", "e-");
        cell == zmij::Buffer::new().format(value)
            || value.abs() < LARGEST && cell == value.to_string()
            || cell.contains("e-") && cell.replace("e-0", "e-") == format!("{value:e}")
    })
}

/// What a cell means with a decimal point, and with a decimal comma.
fn readings(cell: &[u8]) -> [Option<f64>; 2] {
    let cell = cell.trim_ascii();
    if let Some(value) = plain(cell) {
        return match cell.iter().position(|&byte| byte == b'.') {
            None => [Some(value); 2],
            // Nearly every cell leaves here: its point cannot be a thousands separator.
            Some(point) if cell.len() != point + 4 => [Some(value), None],
            Some(_) => [
                Some(value),
                str::from_utf8(cell)
                    .ok()
                    .and_then(|text| localised(text, ',', '.')),
            ],
        };
    }
    match str::from_utf8(cell) {
        Ok(text) => [localised(text, '.', ','), localised(text, ',', '.')],
        Err(_) => [None; 2],
    }
}

/// Reads a number that may have grouped digits, a typeset minus or a percent sign.
fn localised(text: &str, mark: char, separator: char) -> Option<f64> {
    let text = text.trim();
    let (text, scale) = text
        .strip_suffix('%')
        .map_or((text, ""), |text| (text.trim_end(), "e-2"));
    let (text, sign) = match text.strip_prefix(['-', '−']) {
        Some(text) => (text, "-"),
        None => (text.strip_prefix('+').unwrap_or(text), ""),
    };
    if !text.starts_with(|first: char| first.is_ascii_digit() || first == mark) {
        return None;
    }
    let (whole, fraction) = text
        .split_once(mark)
        .map_or((text, None), |(whole, rest)| (whole, Some(rest)));
    let mut groups = whole.split([separator, ' ', '\u{a0}', '\u{202f}', '\'', '’']);
    let first = groups.next()?;
    let mut digits = String::with_capacity(text.len() + 4);
    digits.extend([sign, first]);
    for group in groups {
        let leads = first.len() <= 3 && !first.starts_with('0');
        if !(leads && group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit())) {
            return None;
        }
        digits.push_str(group);
    }
    digits.extend(
        fraction
            .into_iter()
            .flat_map(|fraction| [".", fraction])
            .chain([scale]),
    );
    plain(digits.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_with_one_meaning_is_read_in_any_file() {
        let cases = [
            ("8,25e-5", 8.25e-5),
            ("8.25E-05", 8.25e-5),
            ("1.0e3", 1000.0),
            ("0,125", 0.125),
            ("1234,567", 1234.567),
            ("1.234,5", 1234.5),
            ("1,234.5", 1234.5),
            ("1.234.567", 1_234_567.0),
            ("1\u{a0}234,5", 1234.5),
            ("1 234", 1234.0),
            (" −2,5 ", -2.5),
            ("57,3%", 0.573),
            (",5", 0.5),
        ];
        for (cell, value) in cases {
            for marks in [Marks::NONE, Marks::POINT, Marks::COMMA] {
                assert_eq!(parse(cell.as_bytes(), marks), Ok(value), "{cell}");
            }
        }
    }

    #[test]
    fn three_digits_after_a_mark_need_the_files_word_for_it() {
        assert_eq!(parse(b"1.234", Marks::POINT), Ok(1.234));
        assert_eq!(parse(b"-1,234", Marks::COMMA), Ok(-1.234));
        let both = Marks::POINT.and(Marks::COMMA);
        for (cell, marks) in [
            ("1.234", Marks::COMMA),
            ("1,234", Marks::POINT),
            ("1.234", both),
        ] {
            assert_eq!(parse(cell.as_bytes(), marks), Err(NumberError::Ambiguous));
        }
    }

    #[test]
    fn near_misses_are_not_numbers() {
        for cell in [
            "inf", "1e999", "1,2,3", "12 34", "--1", "2.5 m", "1.2.2024", "02:30", ".", "%", "1.,5",
        ] {
            assert!(!is_number(cell.as_bytes()), "{cell}");
        }
    }
}
