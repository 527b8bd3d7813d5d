//! Numbers as an engineer writes them, for reports and the terminal alike.

/// What stands in for a value that does not exist.
pub const MISSING: &str = "–";

/// `value` to so many significant digits, with an exponent only when it is very large or small.
pub fn significant(value: f64, digits: usize) -> String {
    if !value.is_finite() {
        return MISSING.to_owned();
    }
    if value == 0.0 {
        return "0".to_owned();
    }
    let scientific = scientific(value, digits.saturating_sub(1));
    // The exponent after rounding, so that 9.996 gives 10.0 and not 10.00.
    let exponent = scientific.rsplit('e').next().and_then(|e| e.parse().ok());
    match (exponent, scientific.parse()) {
        (Some(exponent @ -3..=5i32), Ok(rounded)) => {
            fixed(rounded, (digits as i32 - 1 - exponent).max(0) as usize)
        }
        _ => scientific,
    }
}

/// An input as its author would type it: up to six significant digits and no trailing zeros.
pub fn plain(value: f64) -> String {
    let text = significant(value, 6);
    let (mantissa, exponent) = text.split_at(text.find('e').unwrap_or(text.len()));
    if mantissa.contains('.') {
        let mantissa = mantissa.trim_end_matches('0').trim_end_matches('.');
        format!("{mantissa}{exponent}")
    } else {
        text
    }
}

/// `value` with so many decimals, and no sign on a zero.
pub fn fixed(value: f64, decimals: usize) -> String {
    if !value.is_finite() {
        return MISSING.to_owned();
    }
    let text = format!("{value:.decimals$}");
    match text.strip_prefix('-') {
        Some(size) if size.bytes().all(|b| matches!(b, b'0' | b'.')) => size.to_owned(),
        _ => text,
    }
}

/// The number nearest `value` that has so many decimals, for a file or for `to_string`.
pub fn rounded(value: f64, decimals: i32) -> f64 {
    let parts = 10f64.powi(decimals);
    // Adding zero takes the sign off a zero.
    (value * parts).round() / parts + 0.0
}

/// `value` with an exponent and so many decimals, as errors are compared: `4.3e-3`.
pub fn scientific(value: f64, decimals: usize) -> String {
    format!("{value:.decimals$e}")
}

/// A fraction as a percentage: 0.125 is `12.5%` with one decimal.
pub fn percent(fraction: f64, decimals: usize) -> String {
    if fraction.is_finite() {
        format!("{}%", fixed(100.0 * fraction, decimals))
    } else {
        MISSING.to_owned()
    }
}

/// A count with its thousands separated: `9,261`.
pub fn count(n: usize) -> String {
    match n {
        0..1000 => n.to_string(),
        _ => format!("{},{:03}", count(n / 1000), n % 1000),
    }
}

/// A value that may not exist: `optional(rg, |rg| fixed(rg, 3))`.
pub fn optional<T>(value: Option<T>, format: impl FnOnce(T) -> String) -> String {
    value.map_or_else(|| MISSING.to_owned(), format)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn significant_digits_survive_rounding_up() {
        assert_eq!(significant(9.996, 3), "10.0");
        assert_eq!(significant(316_314.0, 4), "316300");
        assert_eq!(significant(0.16012, 3), "0.160");
        assert_eq!(significant(-8.25e-5, 3), "-8.25e-5");
        assert_eq!(significant(999_999.7, 3), "1.00e6");
        assert_eq!(significant(f64::NAN, 3), MISSING);
    }

    #[test]
    fn plain_numbers_lose_only_trailing_zeros() {
        let texts = [200.0, 2.5, 1e-10, 0.1 + 0.2, 100_000.0].map(plain);
        assert_eq!(texts, ["200", "2.5", "1e-10", "0.3", "100000"]);
    }

    #[test]
    fn zero_has_no_sign_and_counts_have_separators() {
        assert_eq!(fixed(-0.0004, 2), "0.00");
        assert_eq!(percent(-0.125, 1), "-12.5%");
        assert_eq!(count(1_002_030), "1,002,030");
    }
}
