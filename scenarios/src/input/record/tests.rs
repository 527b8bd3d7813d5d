//! Series from synthetic records.

use fem3d::Series;

use super::source::DAY;
use crate::input::{Dimension, Document, InputError};

const POOL: &str =
    "date,level (ft)\n2024-01-01,10\n2024-01-05,-999\n2024-01-11,20\n2024-01-21,90\n";
const RAIN: &str = "Date;Rain (mm)\n06/01/24;8,64\n07/01/24;0\n08/01/24;0\n09/01/24;17,28\n";

struct Site(tempfile::TempDir);

impl Site {
    fn new(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        Self(folder)
    }

    fn document(&self, transient: &str, boundary: &str) -> Document {
        let text = format!("[transient]\n{transient}\n[boundary]\n{boundary}");
        Document::parse(self.0.path().join("model.toml"), &text).unwrap()
    }
}

fn series(document: &Document, key: &str) -> Result<Series, InputError> {
    let table = document
        .top()
        .required("boundary")?
        .table(&["head", "rain", "flux"])?;
    let dimension = if key == "head" {
        Dimension::Length
    } else {
        Dimension::Velocity
    };
    table.required(key)?.series(dimension)
}

/// With `record` as the only one.
fn alone(key: &str, record: &str, keys: &str, transient: &str) -> Result<Series, InputError> {
    let site = Site::new(&[("a.csv", record)]);
    series(
        &site.document(transient, &format!("{key} = {{ file = 'a.csv', {keys} }}")),
        key,
    )
}

fn millimetres(rain: &Series) -> f64 {
    let legs = rain.points().array_windows();
    legs.map(|[a, b]| 500.0 * (b[0] - a[0]) * (a[1] + b[1]))
        .sum()
}

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!(
        (found - expected).abs() <= 1e-9 * expected.abs(),
        "{found} for {expected}"
    );
}

#[test]
fn records_share_one_time_zero_and_keep_only_what_the_run_reaches() {
    let site = Site::new(&[("pool.csv", POOL), ("rain.csv", RAIN)]);
    let keys = "head = { file = 'pool.csv', column = 'level' }\n\
                rain = { file = 'rain.csv', dates = 'day-first' }";
    let document = site.document("end = '4 days'", keys);
    let [pool, rain] = ["head", "rain"].map(|key| series(&document, key).unwrap());
    assert_eq!(document.time_zero().unwrap().unwrap().day(), 6);
    assert_eq!(document.record_files().len(), 2);
    assert_close(pool.range()[0], 15.0 * 0.3048);
    assert_close(pool.range()[1], 19.0 * 0.3048);
    for (day, rate) in [
        (0.0, 0.0),
        (0.01, 1e-7),
        (0.99, 1e-7),
        (1.01, 0.0),
        (3.5, 2e-7),
    ] {
        assert_close(rain.at(day * DAY), rate);
    }
    assert_close(millimetres(&rain), 25.92);

    let dry = document.with(&"boundary.1.rain = 0".parse().unwrap());
    let dry = dry.unwrap();
    assert_eq!(dry.time_zero().unwrap(), document.time_zero().unwrap());

    let later = site.document("end = '1 day'\ndate = 2024-01-08T12:00:00", keys);
    assert_close(millimetres(&series(&later, "rain").unwrap()), 8.64);
    assert_close(series(&later, "head").unwrap().at(0.0), 17.5 * 0.3048);
}

#[test]
fn clocks_in_two_zones_are_brought_together() {
    let site = Site::new(&[
        ("a.csv", "t,h\n2024-01-01T00:00Z,0\n2024-01-02T00:00Z,24\n"),
        (
            "b.csv",
            "t,q (mm/h)\n2024-01-01T01:00-03:00,1\n2024-01-01T02:00-03:00,1\n",
        ),
    ]);
    let document = site.document(
        "end = '2 h'",
        "head = { file = 'a.csv' }\nrain = { file = 'b.csv' }",
    );
    assert_close(series(&document, "head").unwrap().at(0.0), 3.0);
}

#[test]
fn totals_are_kept_whatever_their_intervals() {
    let cases = [
        (
            "time,rain_mm\n2024-01-01 01:00,3\n2024-01-01 02:00,4\n",
            "",
            "2 h",
            7.0,
        ),
        ("day,rain (mm d-1)\n0,2\n2,2\n", "", "2 days", 4.0),
        ("day,rain (in)\n1,1\n2,0\n3,1\n", "", "3 days", 50.8),
        (
            "month,rain mm\nJan 2024,31\nFeb 2024,58\nMar 2024,9\n",
            "",
            "60 days",
            89.0,
        ),
        (
            "date,rain_mm_per_day\n2024-01-01,3\n2024-01-02,4\n",
            "",
            "2 days",
            7.0,
        ),
        (
            "date,rain\n2024-01-01,3\n2024-01-02,\n2024-01-09,4\n",
            "unit = 'mm', missing = 'zero'",
            "1 year",
            7.0,
        ),
        (
            "t (h),rain (mm)\n1,5\n2,3\n24,11\n",
            "missing = 'none'",
            "13 h",
            13.5,
        ),
    ];
    for (record, keys, end, total) in cases {
        let rain = alone("rain", record, keys, &format!("end = '{end}'")).expect(record);
        assert_close(millimetres(&rain), total);
    }
}

#[test]
fn times_since_the_start_read_as_they_would_in_the_file() {
    let record = "time (days),level (m AOD)\n0,8\n0,6\n10,2\n";
    let pool = alone("head", record, "", "end = '30 days'").unwrap();
    let expected = [[0.0, 8.0], [0.0, 6.0], [10.0 * DAY, 2.0], [30.0 * DAY, 2.0]];
    assert_eq!(pool.points(), expected);
}

#[test]
fn what_a_record_does_not_say_is_not_made_up() {
    let days = |rows: &str| format!("date,rain (mm)\n2024-01-01,3\n{rows}");
    let cases = [
        (
            "rain",
            days("2024-01-02,\n"),
            "2 days",
            "line 3, column rain (mm): there is no value",
        ),
        (
            "rain",
            days("2024-01-02,-9999\n"),
            "2 days",
            "there is no value",
        ),
        (
            "rain",
            days("2024-01-02,1\n2024-01-05,1\n"),
            "5 days",
            "from 2024-01-03 to 2024-01-05",
        ),
        (
            "rain",
            days("2024-01-02,1\n"),
            "3 days",
            "end it by \"2 days\"",
        ),
        (
            "rain",
            days("2024-01-01,1\n"),
            "1 day",
            "line 2 has the same time",
        ),
        (
            "rain",
            days("").replace(" (mm)", ""),
            "1 day",
            "add unit = \"mm\"",
        ),
        (
            "head",
            POOL.into(),
            "31 days",
            "from 2024-01-01 to 2024-01-21, but the run",
        ),
        (
            "head",
            POOL.replace("ft", "kPa"),
            "1 day",
            "its unit must be m,",
        ),
        (
            "head",
            POOL.replace("90", "dry"),
            "1 day",
            "line 5, column level (ft): \"dry\"",
        ),
        (
            "head",
            "time,level\n0,5\n60,2\n".into(),
            "60 days",
            "\"time (days)\"",
        ),
    ];
    for (key, record, end, words) in cases {
        let message = alone(key, &record, "", &format!("end = '{end}'"))
            .unwrap_err()
            .to_string();
        assert!(
            message.contains("model.toml:4") && message.contains(words),
            "{message}"
        );
    }
    let held = alone("head", POOL, "missing = 'hold'", "end = '1 year'").unwrap();
    assert_close(held.at(365.0 * DAY), 90.0 * 0.3048);
}
