//! `cardlab report`.

use std::path::{Path, PathBuf};

use cardlab_report::Report;
use cardlab_tournament::error::{Error, refusal};
use cardlab_tournament::storage::{keep_apart, write_whole};
use clap::Command;

use crate::console;
use crate::destination::Destination;
use crate::flags::{Call, flag, output, path, positional};

/// Whoever names such a file expects something other than HTML.
const OTHER_FORMATS: [&str; 10] =
    ["csv", "docx", "jpg", "json", "md", "pdf", "png", "svg", "tex", "xlsx"];

pub fn define() -> Command {
    let files = "CSVs of run, league or merge; one of bench adds a plot against the time a move";
    Command::new("report")
        .about("Turn results into a page of tables and plots")
        .after_help("Example:\n  cardlab report results.csv --out report.html --svg plots")
        .arg(path(positional("files", "RESULTS.csv", files)).required(true).num_args(1..))
        .arg(
            path(output("out", "Write the HTML page; - is standard output"))
                .required_unless_present("svg"),
        )
        .arg(path(flag("svg", "FOLDER", "Save each plot as an SVG file in this folder")))
}

pub fn run(call: &Call<'_>) -> Result<(), Error> {
    let files = call.paths("files");
    let page = call.path("out");
    let report = Report::read(&files)?;
    let in_folder = |folder: &Path| report.plots().map(|plot| folder.join(plot.file)).collect();
    let plots: Vec<PathBuf> = call.path("svg").map(in_folder).unwrap_or_default();
    let outputs: Vec<&Path> = plots.iter().map(AsRef::as_ref).chain(page).collect();
    keep_apart(&outputs, &files)?;
    let ending = page.and_then(Path::extension).map(|end| end.to_string_lossy().to_lowercase());
    if let Some(ending) = ending.filter(|ending| OTHER_FORMATS.contains(&ending.as_str())) {
        return Err(refusal(format!(
            "--out writes an HTML page, not a .{ending} file: name it .html. --svg saves the plots"
        )));
    }
    report.notes().iter().for_each(|note| console::tell("note", note));
    let out = Destination::claim(page, &[])?;
    for (path, plot) in plots.iter().zip(report.plots()) {
        write_whole(path, plot.svg.as_bytes())?;
    }
    out.deliver(report.page().as_bytes(), "")
}
