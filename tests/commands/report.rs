use crate::support::{Desk, first_command};

const GRID: &str = r#"game = "beaver-gang"
bots = ["[=<b>me, \"&\"</b>]=memory:recall={recall}", "heuristic"]
games = 1200
[sweep]
players = [2, 3]
recall = [0.25, 0.5, 1]
"#;

fn results() -> (Desk, Vec<Vec<String>>) {
    let desk = Desk::new();
    desk.write("a.toml", GRID);
    let csv = desk.ok("run a.toml --out -");
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(csv.as_bytes());
    (desk, reader.deserialize().map(Result::unwrap).collect())
}

fn saved(cells: &[Vec<String>], delimiter: u8, change: impl Fn(&str) -> String) -> String {
    let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
    cells.iter().for_each(|row| writer.write_record(row.iter().map(|cell| change(cell))).unwrap());
    String::from_utf8(writer.into_inner().unwrap()).unwrap()
}

fn report(desk: &Desk, csv: &str) -> crate::support::Ended {
    desk.write("results.csv", csv);
    desk.run("report results.csv --out - --svg plots")
}

#[test]
fn the_page_stands_alone_keeps_labels_as_text_and_its_command_works() {
    let (desk, cells) = results();
    let page = report(&desk, &saved(&cells, b',', str::to_owned)).out;
    assert!(
        page.contains("<th>=&lt;b&gt;me, &quot;&amp;&quot;&lt;/b&gt;</th>")
            && !page.contains("<b>")
            && !page.contains("http")
    );
    assert!(
        desk.read("plots/results-1.svg").contains("recall")
            && desk.read("plots/results-2.svg").contains("players")
    );

    let command = first_command(&page);
    let again = desk.ok(&format!("{command} --out -"));
    assert!(again.contains(&cells[1][3..12].join(",")), "{command}");
}

#[test]
fn a_file_that_a_spreadsheet_saved_gives_the_same_page() {
    let (desk, cells) = results();
    let clean = saved(&cells, b',', str::to_owned);
    let german = |cell: &str| match cell.parse::<f64>() {
        Ok(1200.0) => "1.200".to_owned(),
        Ok(number) => number.to_string().replace('.', ","),
        Err(_) => cell.to_owned(),
    };
    let reversed: Vec<Vec<String>> =
        cells.iter().map(|row| row.iter().rev().cloned().collect()).collect();
    let sorted: Vec<Vec<String>> =
        cells[..1].iter().chain(cells[1..].iter().rev()).cloned().collect();
    let expected = report(&desk, &clean).out;
    for csv in [
        format!(
            "\u{feff}My results;;\r\n\r\n{};;;\r\n",
            saved(&cells, b';', german).replace('\n', "\r\n\r\n")
        ),
        saved(&cells, b',', german),
        saved(&cells, b',', str::to_owned).replacen(",duplicate,", ",Duplicate,", 1),
        saved(&reversed, b'\t', str::to_owned),
        format!("sep=,\n{}", saved(&sorted, b',', str::to_owned)),
    ] {
        let ended = report(&desk, &csv);
        assert!(ended.out == expected, "{}", ended.err);
    }
}

#[test]
fn what_is_ambiguous_or_lost_is_named() {
    let (desk, cells) = results();
    let (clean, rate) = (saved(&cells, b';', str::to_owned), &cells[1][6]);
    for (csv, cause) in [
        (clean.replacen(rate, &rate.replace('.', ","), 1), "ambiguous"),
        (clean.replacen(rate, &rate[2..], 1), "line 2"),
        (clean.replacen(rate, "Mar-25", 1), "`Mar-25` in win_rate is no number"),
        (clean.replacen(";duplicate;", ";duplicate.;", 1), "did you mean `duplicate`"),
        (clean.replace("mean_score;", "score;"), "it lacks mean_score"),
        (clean[..clean.len() - 60].to_owned(), "line 13: the row is cut off"),
        (saved(&cells, b',', str::to_owned).replace('.', ","), "decimal commas without quotes"),
        (clean.lines().next().unwrap().to_owned(), "no rows"),
        ("hello".to_owned(), "no header"),
    ] {
        report(&desk, &csv).fails(2, &[cause]);
    }
}

#[test]
fn a_page_is_not_written_under_the_name_of_another_format() {
    let (desk, cells) = results();
    desk.write("results.csv", saved(&cells, b',', str::to_owned));
    desk.run("report results.csv --out x.tex").fails(2, &["HTML page, not a .tex file"]);
    assert!(!desk.path("x.tex").exists());
}
