//! `cardlab report`.

use std::path::{Path, PathBuf};

use cardlab_engine::one_line;
use cardlab_studies::Report;
use cardlab_tournament::error::{Error, refusal};
use cardlab_tournament::storage::{keep_apart, write_whole};
use clap::Command;

use crate::console;
use crate::destination::Destination;
use crate::flags::{Call, flag, output, path, positional};
use crate::signals::{abortable, is_interrupted};

/// Whoever names such a file expects something other than HTML.
const OTHER_FORMATS: [&str; 10] =
    ["csv", "docx", "jpg", "json", "md", "pdf", "png", "svg", "tex", "xlsx"];

const FOLDERS: [&str; 3] = ["svg", "pdf", "latex"];

pub fn define() -> Command {
    let files = "CSVs of any studies; one of bench adds a plot against the time a move";
    let page = "Write the HTML page; - is standard output";
    let width = "The plots' width, such as 8.5cm, 3.3in, 240pt or 640px [default: 640px]";
    Command::new("report")
        .about("Turn results into a page, and into plots and tables for a paper")
        .after_help(
            "Examples:
  cardlab report results.csv --out report.html
  cardlab report ratings.csv --pdf paper --latex paper --width 8.5cm",
        )
        .arg(path(positional("files", "RESULTS.csv", files)).required(true).num_args(1..))
        .arg(path(output("out", page)).required_unless_present_any(FOLDERS))
        .arg(path(flag("svg", "FOLDER", "Save each plot as an SVG file in this folder")))
        .arg(path(flag("pdf", "FOLDER", "Save each plot as a PDF file in this folder")))
        .arg(path(flag("latex", "FOLDER", "Save each table as LaTeX (booktabs) in this folder")))
        .arg(flag("width", "LENGTH", width))
}

/// A plot or a table, ready to be saved.
struct Piece {
    path: PathBuf,
    bytes: Vec<u8>,
    /// For the terminal.
    about: String,
}

fn pieces(call: &Call<'_>, report: &Report) -> Result<Vec<Piece>, Error> {
    let mut pieces = Vec::new();
    for plot in report.plots() {
        let mut add = |path, bytes| pieces.push(Piece { path, bytes, about: plot.caption.into() });
        if let Some(folder) = call.path("svg") {
            add(folder.join(plot.file), plot.svg.into());
        }
        if let Some(folder) = call.path("pdf") {
            plot.pdf_note().iter().for_each(|note| console::tell("note", note));
            add(folder.join(plot.file).with_extension("pdf"), plot.pdf()?);
        }
    }
    if let Some(folder) = call.path("latex") {
        for table in report.latex_tables() {
            table.note().iter().for_each(|note| console::tell("note", note));
            let path = folder.join(table.file);
            pieces.push(Piece { path, bytes: table.latex.into(), about: table.title });
        }
    }
    Ok(pieces)
}

pub fn run(call: &Call<'_>) -> Result<(), Error> {
    let files = call.paths("files");
    let page = call.path("out");
    let (report, pieces, html) = abortable(|| {
        let mut report = Report::read(&files)?;
        if let Some(width) = call.text("width") {
            report = report.with_width(width)?;
        }
        let pieces = pieces(call, &report)?;
        let html = page.map(|_| report.page()).unwrap_or_default();
        Ok::<_, Error>((report, pieces, html))
    })?;
    let outputs: Vec<&Path> = pieces.iter().map(|piece| &*piece.path).chain(page).collect();
    keep_apart(&outputs, &files)?;
    let ending = page.and_then(Path::extension).map(|end| end.to_string_lossy().to_lowercase());
    if let Some(ending) = ending.filter(|ending| OTHER_FORMATS.contains(&ending.as_str())) {
        return Err(refusal(format!(
            "--out writes an HTML page, not a .{ending} file: name it .html. \
             --svg and --pdf save the plots, and --latex the tables"
        )));
    }
    report.notes().iter().for_each(|note| console::tell("note", note));
    let out = Destination::claim(page, &[])?;
    let mut listing = String::new();
    for Piece { path, bytes, about } in &pieces {
        if is_interrupted() {
            return Err(Error::Interrupted);
        }
        write_whole(path, bytes)?;
        listing += &format!("{}: {about}\n", one_line(&path.to_string_lossy()));
    }
    out.deliver(html.as_bytes(), &listing)
}
