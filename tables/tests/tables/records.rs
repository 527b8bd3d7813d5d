//! Dated records, from CSV files and workbooks. All are synthetic.

use jiff::civil::date;
use tables::{DateOrder, Entry, Record, RecordOptions, Table, TableError, Times};

fn read(text: &str, order: Option<DateOrder>) -> Result<Record, TableError> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("pool.csv");
    std::fs::write(&path, text).unwrap();
    Record::read(path, &RecordOptions { order, sheet: None })
}

fn fixture(name: &str) -> String {
    format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn assert_is_the_pool(record: &Record, source: &str) {
    let days = [5, 12, 19].map(|day| date(2024, 1, day).at(6, 0, 0, 0));
    assert_eq!(record.times(), &Times::Dates(days.into()), "{source}");
    let column = record.position("level").expect(source);
    assert_eq!(
        record.headers()[column].unit.as_deref(),
        Some("ft"),
        "{source}"
    );
    let levels = record.numbers(column).expect(source);
    assert_eq!(levels, [Some(10.5), None, Some(12.0)], "{source}");
}

#[test]
fn every_way_of_keeping_a_record_gives_the_same_one() {
    let files = [
        "date,level (ft)\n2024-01-05T06:00,10.5\n2024-01-12T06:00,\n2024-01-19T06:00,12\n",
        "Dam: X;Gauge: 2\n\nData;Level [ft]\n19/01/24 6:00;12\n;\n12/01/24 6:00;-\n05/01/24 6:00;10,5\n",
        "Date,Time,Level\n,,ft\n1/5/2024,6:00 AM,10.5\n1/12/2024,6:00 AM,NA\n1/19/2024,6:00 AM,12\n",
        "Date\tLevel\n(d-m-y)\t(ft)\n12-Jan-24 06:00\t\n5-Jan-24 06:00\t10.5\n19-Jan-24 06:00\t12\n",
        "Pool\n,level (ft)\n2024-01-05 06:00,10.5\n2024-01-12 06:00,\n2024-01-19 06:00,12\n",
        ",date,level (ft)\n0,2024-01-05 06:00:00,10.5\n1,2024-01-12 06:00:00,\n2,2024-01-19 06:00:00,12\n",
        "date,level (ft)\n45296.25,10.5\n45303.25,\n45310.25,12\n",
        "t,level (ft)\n2024-01-05T06:00-05:00,10.5\n2024-01-12T07:00-04:00,\n2024-01-19T11:00Z,12\n",
    ];
    for file in files {
        assert_is_the_pool(&read(file, None).expect(file), file);
    }
}

#[test]
fn workbooks_and_parquet_give_it_too() {
    let sheet = Some("POOL".to_owned());
    let named = RecordOptions { order: None, sheet };
    assert_is_the_pool(
        &Record::read(fixture("two-sheets.xlsx"), &named).unwrap(),
        "two",
    );
    for name in ["pool.xlsx", "pool.parquet"] {
        let record = Record::read(fixture(name), &RecordOptions::default());
        assert_is_the_pool(&record.unwrap(), name);
    }
    let record = Record::read(fixture("pool.xlsx"), &RecordOptions::default()).unwrap();
    let mixed = [
        Entry::Number(3.125),
        Entry::Text("dry".into()),
        Entry::Number(4.5),
    ];
    assert_eq!(record.entries(1).unwrap(), mixed);
    let table = Table::read(fixture("pool.xlsx")).unwrap();
    assert_eq!(
        table.numbers("Level (ft)").unwrap(),
        [Some(10.5), None, Some(12.0)]
    );
    let message = table.numbers("PZ1").unwrap_err().to_string();
    assert!(message.contains("row 6, column PZ1: \"dry\""), "{message}");
    let message = Table::read(fixture("two-sheets.xlsx"))
        .unwrap_err()
        .to_string();
    assert!(message.contains("Rain, Pool"), "{message}");
}

#[test]
fn an_ambiguous_order_is_asked_about_until_it_is_given() {
    let text = "date,level\n01/01/2024,1\n01/02/2024,2\n01/03/2024,3\n";
    let message = read(text, None).unwrap_err().to_string();
    let words = "line 3, column date: \"01/02/2024\" could be 1 February 2024 or 2 January 2024";
    assert!(
        message.contains(words) && message.contains("day-first"),
        "{message}"
    );
    for (order, last) in [
        (DateOrder::DayFirst, date(2024, 3, 1)),
        (DateOrder::MonthFirst, date(2024, 1, 3)),
    ] {
        let record = read(text, Some(order)).unwrap();
        assert!(matches!(record.times(), Times::Dates(dates) if dates[2] == last.into()));
    }
}

#[test]
fn times_since_a_start_keep_their_unit_and_text_is_shown() {
    for file in [
        "time (day),PZ\n0,dry\n1200.5,3\n",
        "time,PZ\n0,dry\n1200.5 day,3\n",
    ] {
        let record = read(file, None).unwrap();
        assert_eq!(record.times(), &Times::Elapsed(vec![0.0, 1200.5]));
        assert_eq!(record.time_header().unit.as_deref(), Some("day"));
        let entries = [Entry::Text("dry".into()), Entry::Number(3.0)];
        assert_eq!(record.entries(0).unwrap(), entries);
    }
}

#[test]
fn a_faulty_record_gets_a_message_with_the_place_and_the_cause() {
    let cases = [
        (
            "2024-01-01,1\n2024-02-30,2\n",
            "line 3, column date: \"2024-02-30\" is not a date",
        ),
        (
            "2024-02-30,1\n2024-03-01,2\n",
            "line 2, column date: \"2024-02-30\" is not a date",
        ),
        (
            "13/01/2024,1\n01/14/2024,2\n",
            "line 3, column date: \"01/14/2024\" is not a date when read day-first",
        ),
        (
            "24-01-13,1\n24-01-14,2\n",
            "could be 24 January 2013 or 13 January 2024",
        ),
        ("2024-01-01,1\n,2\n", "line 3 has no date"),
        (
            "2024-11-01,1\n2024-12-01,2\n13/01/2024,3\n14/01/2024,4\n",
            "swapped",
        ),
        ("", "needs a header"),
    ];
    for (rows, words) in cases {
        let message = read(&format!("date,level\n{rows}"), None)
            .unwrap_err()
            .to_string();
        assert!(
            message.contains("pool.csv: ") && message.contains(words),
            "{message}"
        );
    }
    let message = read("2024-01-01,1\n2024-01-02,2\n", None)
        .unwrap_err()
        .to_string();
    assert!(message.contains("needs a header"), "{message}");
}
