//! `report` on every study, and its plots and tables for a paper.

use cardlab::Report;

use crate::support::{Desk, first_command, rows};

const STUDIES: [&str; 7] = [
    "compare memory heuristic --game beaver-gang --field random,heuristic --players 3",
    "compare --game beaver-gang --field heuristic --games 400 --on lead --above=-1 -- -x=memory random",
    "rate --game beaver-gang --bots memory,random,x=heuristic,random --games 999 --anchor x --seed 7",
    "rate --game catching-farmers --bots memory,random --games 500 --deals independent",
    "tune heuristic:knock=30 --vary knock=0..30 --game beaver-gang --games 8000 --alpha 0.01",
    "tune memory --vary recall,knock=2..14 --game beaver-gang --field random --games 9000 --seed 3",
    "exploit --game catching-farmers:jacks=0/0/0/1 --bot heuristic --hands 8",
];

fn csv(line: &str) -> String {
    let (command, flags) = line.split_once(' ').unwrap();
    Desk::new().ok(&format!("{command} --out - {flags}"))
}

fn of_file(file: &str) -> Report {
    let desk = Desk::new();
    desk.write("a.toml", format!("game = 'beaver-gang'\ngames = 60\n{file}"));
    Report::from_csv(&desk.ok("run a.toml --out -")).unwrap()
}

/// Each line of text in a plot.
fn texts(svg: &str) -> Vec<&str> {
    let lines = svg.lines().filter_map(|line| line.strip_suffix("</text>"));
    lines.map(|line| line.rsplit('>').next().unwrap()).collect()
}

#[test]
fn each_study_has_a_page_with_the_terminals_figures_and_a_command_that_repeats_it() {
    for line in STUDIES {
        let csv = csv(line);
        let report = Report::from_csv(&csv).unwrap();
        let page = report.page();
        assert_eq!(self::csv(&first_command(&page)), csv, "{}", first_command(&page));
        assert!(report.plots().count() == 1 && !report.latex_tables().is_empty());

        let terminal = Desk::new().ok(line);
        let figures = page.split("<td>").skip(1).map(|rest| rest.split('<').next().unwrap());
        for figure in figures.filter(|figure| figure.contains('.')) {
            assert!(terminal.contains(figure), "{figure} in {terminal}");
        }
    }
}

#[test]
fn each_studys_file_may_be_saved_by_a_spreadsheet_but_not_cut_off() {
    for csv in STUDIES.map(csv) {
        let mut writer = csv::WriterBuilder::new().delimiter(b';').from_writer(Vec::new());
        let rows = rows(&csv);
        writer.write_record(rows[0].keys()).unwrap();
        for row in rows.iter().rev() {
            let german = |cell: &String| match cell.parse::<f64>() {
                Ok(number) => number.to_string().replace('.', ","),
                Err(_) => cell.clone(),
            };
            writer.write_record(row.values().map(german)).unwrap();
        }
        let saved = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        let page = |csv: &str| Report::from_csv(csv).map(|report| report.page());
        assert!(page(&saved).unwrap() == page(&csv).unwrap(), "{saved}");
        let last_row = csv.lines().last().unwrap().len();
        let error = page(&csv[..csv.len() - last_row * 2 / 3]).unwrap_err();
        assert!(error.to_string().contains("cut off"), "{error}");
    }
}

#[test]
fn released_files_have_a_page() {
    let desk = Desk::new().with("tests/fixtures/format-1-search");
    let page = desk.ok("report compare.csv exploit.csv results.csv --out -");
    assert!(page.contains("A wins") && page.contains("reply to") && page.contains("<td></td>"));
}

#[test]
fn latex_keeps_labels_as_text() {
    let report = of_file(r#"bots = ['[\input{x}_50% & $#~^ a--b]=memory', '[*]=random']"#);
    let latex = &report.latex_tables()[0].latex;
    let label =
        r"\textbackslash{}input\{x\}\_50\% \& \$\#\textasciitilde{}\textasciicircum{} a-{}-b";
    assert!(latex.contains(&format!("\n{label} & ")) && latex.contains("\n{*} & "), "{latex}");
    assert!(latex.contains("\\toprule") && report.latex_tables()[0].note().is_none());
    assert!(of_file("bots = '海狸=memory,random'").latex_tables()[0].note().is_some());
}

#[test]
fn a_width_is_that_of_the_pdf() {
    let desk = Desk::new();
    desk.write("a.csv", csv(STUDIES[2]));
    let listing = desk.ok("report a.csv --pdf paper --latex paper --svg paper --width 3in");
    assert!(listing.contains("a-1.pdf: beaver-gang, 4 players. Ratings"), "{listing}");
    let pdf = std::fs::read(desk.path("paper/a-1.pdf")).unwrap();
    let pdf = String::from_utf8_lossy(&pdf);
    assert!(pdf.contains("/MediaBox [0 0 216 ") && pdf.contains("DejaVuSans"));
    assert!(desk.read("paper/a-1.tex").contains("\\begin{tabular}"));
    assert!(!desk.read("paper/a-1.svg").contains("beaver-gang"));
    for width in ["wide", "1cm", "9e9", "nan"] {
        desk.run(&format!("report a.csv --pdf paper --width {width}")).fails(2, &["width"]);
    }
}

#[test]
fn a_grid_has_whole_ticks_steady_sides_a_scale_and_no_placeholder() {
    let report = of_file(
        "name = 'at {k}'\nbots = 'heuristic:knock={k},memory:recall={r}'\n\
         sweep = { k = [12, 10, 11], r = [0, 1], players = [4, 2, 3] }",
    );
    let page = report.page();
    assert!(!page.split("</style>").nth(1).unwrap().contains('{'));
    let (maps, curves): (Vec<_>, Vec<_>) =
        report.plots().map(|plot| texts(plot.svg)).partition(|texts| {
            texts.contains(&"win rate minus par (% points)")
                && !texts.iter().any(|text| text.contains(" = "))
        });
    assert!(maps.len() == 2 && !curves.is_empty());
    let labels = |texts: &[&str]| -> Vec<String> {
        let is_cell = |text: &str| text.split_once('.').is_some_and(|(_, rest)| rest.len() == 2);
        texts.iter().filter(|text| !is_cell(text)).map(|&text| text.to_owned()).collect()
    };
    assert_eq!(labels(&maps[0]), labels(&maps[1]));
    for texts in curves {
        let ticks = texts.iter().rev().skip(1).take(3).rev().copied().collect::<Vec<_>>();
        assert!(ticks == ["2", "3", "4"] || ticks == ["10", "11", "12"], "{texts:?}");
    }
}

#[test]
fn a_bot_keeps_its_look_and_curves_differ_without_colour() {
    let report = of_file(
        "players = 3\n[[table]]\nbots = 'memory,heuristic,random'\nsweep.games = [300, 600]\n\
         [[table]]\nbots = 'random,memory:recall=0.5,x=heuristic'",
    );
    let svgs: Vec<&str> = report.plots().map(|plot| plot.svg).collect();
    let marker = |svg: &str, bot: &str| {
        let lines: Vec<&str> = svg.lines().collect();
        let tip = lines.iter().position(|line| line.contains(&format!("<title>{bot}"))).unwrap();
        let marker = lines[..tip].iter().rfind(|line| line.starts_with("<path")).unwrap();
        let attribute = |name: &str| marker.split(name).nth(1).unwrap().split('"').next().unwrap();
        [attribute(" d=\""), attribute("stroke=\"")].map(str::to_owned)
    };
    assert_eq!(marker(svgs[0], "random"), marker(svgs[1], "random"));
    let [a, b, c] = ["memory", "heuristic", "random"].map(|bot| marker(svgs[0], bot)[0].clone());
    assert!(a != b && b != c && a != c);
}
