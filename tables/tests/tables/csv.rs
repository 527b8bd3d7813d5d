//! Reading users' tables, and writing them back.

use tables::{Column, Table, TableError};

pub fn read(bytes: impl AsRef<[u8]>) -> Result<Table, TableError> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("dams.csv");
    std::fs::write(&path, bytes).unwrap();
    Table::read(path)
}

pub fn written(table: &Table, name: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    table.write(folder.path().join(name)).unwrap();
    std::fs::read(folder.path().join(name)).unwrap()
}

/// As Windows PowerShell and Excel's "Unicode Text" save it.
fn utf16(text: &str) -> Vec<u8> {
    let units = std::iter::once(0xfeff).chain(text.encode_utf16());
    units.flat_map(u16::to_le_bytes).collect()
}

#[test]
fn every_way_of_saving_a_csv_gives_the_same_numbers() {
    let files: [&[u8]; 11] = [
        &utf16("km\tH\r\n8,25e-5\t17,333\r\n\t50\r\n0,001\t70\r\n"),
        b"km;H;Rg\n8.25e-5;17,333;0,5\n;50;0,5\n1e-3;70;0,5\n",
        b"site,km,H\nA,8.25e-5,17.333\nB,,50\nC,0.001,70\n",
        b"site;km;H\r\nA;8,25E-05;17,333\r\nB;NA;50\r\nC;0,001;70",
        b"site;km;H\nA;8.25e-5;17.333\nB;#N/A;50\nC;0.001;70\n",
        b"site,km,H\rA,\"8,25e-5\",\"17,333\"\rB,NaN,50\rC,\"0,001\",70\r",
        b"\xef\xbb\xbfKM\t h \tsite\n8.25e-5\t17.333\tA, left, bank\n\t50\tB\n0.001\t70\tC\n",
        b"Barragens, 2024;;;\n;;;\nsite;km;H;\n\nA;8,25e-5;17,333;\n;;;\nB;;50;\nC;0,001;70;\n\n",
        b"sep=;\nregi\xe3o;km;H\nS\xe3o Sim\xe3o;8,25e-5;17,333\nB;;50\nC;0,001;70\n",
        b"\xef\xbb\xbf\"km\",\"H\",\"note\"\n8.25e-5, 17.333 ,\"two\nlines\"\n,50,\n0.001,70,\"a\nb\"\n",
        b",km,H\n0,8.25e-5,17.333\n1,,50\n2,0.001,70\n",
    ];
    for file in files {
        let shown = String::from_utf8_lossy(file);
        let rows = read(file)
            .and_then(|table| table.complete_rows(&["km", "H"]))
            .expect(&shown);
        assert_eq!(rows.values, [8.25e-5, 17.333, 0.001, 70.0], "{shown}");
        assert_eq!((rows.rows, rows.dropped), (vec![0, 2], 1), "{shown}");
    }
}

#[test]
fn a_faulty_file_gets_a_message_with_the_place_and_the_cause() {
    let cases: [(&[u8], &str); 12] = [
        (
            b"km,height\n1,2\n",
            "no column is named \"H\"; the columns are km, height",
        ),
        (b"km,H,H\n1,2,3\n", "more than one column is named \"H\""),
        (
            b"Dams\r\nkm,H\r\n1,2\r\n\r\n1,3O\r\n",
            "line 5, column H: \"3O\" is not a finite number",
        ),
        (b"km,H\n1,inf\n", "line 2, column H: \"inf\""),
        (
            b"km;H\n0,5;1.234\n",
            "\"1.234\" could have a decimal mark or a thousands separator",
        ),
        (
            b"km,H\n0.5,\"1,234\"\n",
            "\"1,234\" could have a decimal mark",
        ),
        (
            b"km,H\n1,2\n0,5,30\n",
            "line 3 has 3 cells but the header on line 1 has 2",
        ),
        (
            b"km,H,note\n1,2,\"open\n3,4,b\n",
            "line 2 opens a quotation mark",
        ),
        (b"PK\x03\x04\x14\0\0\0", "save it as \"CSV UTF-8\""),
        (b" \r\n\r\n", "the file is empty"),
        (
            b"id;km;H\na;0,1;2\nb;0,2;3\nc;0,3;9\nSoma;0,6;14\n",
            "line 5 holds the sums",
        ),
        (b"PAR1 and no more", "cut short or damaged"),
    ];
    for (file, words) in cases {
        let message = read(file)
            .and_then(|table| table.complete_rows(&["km", "H"]))
            .unwrap_err()
            .to_string();
        assert!(
            message.contains("dams.csv: ") && message.contains(words),
            "{message}"
        );
    }
}

#[test]
fn a_last_row_is_data_unless_all_of_it_is_sums() {
    for (csv, rows) in [
        ("a,b\n1,10\n2,20\n3,30", 3),
        ("a,b,c\n1,2,5\n1,2,5\n1,2,5\n3,6,5", 4),
        ("a,b\n-1,1\n-1,1\n2,-2\n0,0", 4),
    ] {
        assert_eq!(read(csv).unwrap().row_count(), rows);
    }
}

#[test]
fn an_exact_name_beats_one_in_another_case() {
    let table = read("h,H\n1,2\n").unwrap();
    assert_eq!(table.numbers("H").unwrap(), [Some(2.0)]);
}

#[test]
fn a_copy_has_decimal_points_and_the_mark_that_shows_excel_its_accents() {
    let table = read(b"id;Regi\xe3o;H\n007;S\xe3o Paulo, SP;30,5\n008;;NA\n").unwrap();
    assert_eq!(table.texts("REGIÃO").unwrap()[1], None);
    let table = (table.with_numbers(["H"])).with("ok", Column::flags([true, false]));
    assert_eq!(
        String::from_utf8(written(&table, "out.csv")).unwrap(),
        "\u{feff}id,Região,H,ok\n007,\"São Paulo, SP\",30.5,true\n008,,NA,false\n"
    );
}

#[test]
fn labels_that_look_like_numbers_are_copied_letter_for_letter() {
    let labels = [
        "007",
        "1E5",
        "1.10",
        "1 234",
        "12%",
        "\"1,5\"",
        "+5",
        "-5 m",
        "+351 912 345 678",
        "12345678901234567890",
        "NA",
    ];
    for label in labels {
        let csv = format!("H,id,id\n2.5,{label},1\n3.5,4,2\n");
        let table = read(&csv).unwrap().with_numbers(["H"]);
        let through_parquet = read(written(&table, "out.parquet")).unwrap();
        for table in [table, through_parquet] {
            assert_eq!(String::from_utf8_lossy(&written(&table, "out.csv")), csv);
        }
    }
}

#[test]
fn text_stays_text_in_a_spreadsheet() {
    let table = Table::new().with(
        "@name",
        Column::texts(["=1+1", "-2.5", "+cmd|' /C'!A0", "a;=b \"c\""]),
    );
    let csv = String::from_utf8(written(&table, "out.csv")).unwrap();
    assert_eq!(
        csv,
        "'@name\n'=1+1\n-2.5\n'+cmd|' /C'!A0\n\"a;=b \"\"c\"\"\"\n"
    );
}

#[test]
fn long_tables_come_back_exactly_from_both_formats() {
    let numbers: Vec<_> = (0..40_000)
        .map(|row| (row % 7 != 0).then(|| f64::from(row / 3).sqrt()))
        .collect();
    let ids = (0..40_000).map(|row| i64::MAX - row / 100);
    let table = Table::new()
        .with("id", Column::integers(ids))
        .with("x", Column::numbers(numbers.clone()));
    let from_csv = read(written(&table, "out.csv")).unwrap();
    let from_parquet = read(written(&table, "out.parquet")).unwrap();
    let through_both = read(written(&from_csv, "out.PARQUET")).unwrap();
    for copy in [from_csv, from_parquet, through_both] {
        assert_eq!(copy.numbers("x").unwrap(), numbers);
        assert!(
            copy.groups("id")
                .unwrap()
                .into_iter()
                .eq((0..40_000).map(|row| Some(399 - row / 100)))
        );
    }
}

#[test]
fn groups_do_not_depend_on_the_order_or_the_spelling_of_rows() {
    let table = read("dam,H\nItá,1\n10,1\n9.0,1\n,1\n Itá ,1\n9,1\n").unwrap();
    assert_eq!(
        table.groups("dam").unwrap(),
        [Some(2), Some(1), Some(0), None, Some(2), Some(0)]
    );
}

#[test]
fn names_come_from_the_ends_of_a_long_file_whatever_lies_between() {
    let numbers = Column::numbers((0..80_000).map(|row| f64::from(row).sqrt()));
    let table = Table::new()
        .with("x", numbers.clone())
        .with("Região", numbers);
    let file = tempfile::NamedTempFile::new().unwrap();
    for name in ["out.csv", "out.parquet"] {
        let mut bytes = written(&table, name);
        let middle = bytes.len() / 2;
        bytes[middle..middle + 50].fill(b',');
        std::fs::write(&file, bytes).unwrap();
        assert!(Table::read(&file).is_err());
        assert_eq!(tables::column_names(file.path()).unwrap(), ["x", "Região"]);
    }
}
