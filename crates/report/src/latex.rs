//! Tables for a paper. They need `booktabs` and no other package.

use crate::table::{Cell, Table};

/// More rows with bounds would not fit on a page.
pub(crate) const MAX_ROWS: usize = 20;
/// More columns of numbers stand closer together.
const ROOMY_COLUMNS: usize = 6;

/// A `tabular` with `rows` of `table`. What a caption should say stands above it, as a comment.
pub(crate) fn tabular(table: &Table, rows: &[Vec<Cell>]) -> String {
    let notes = table.all_notes();
    let sentences = notes.iter().map(|note| escape(note));
    let caption = [escape(&table.title) + "."].into_iter().chain(sentences);
    let commands =
        table.commands.iter().flat_map(|command| command.text().into_iter().chain(command.needs()));
    let comments = caption.chain(commands).map(|text| format!("% {text}"));
    let mut lines: Vec<String> = comments.collect();

    let numbers = table.header.len() - table.names;
    let column = if numbers > ROOMY_COLUMNS { "@{\\enspace}r" } else { "r" };
    let alignment = "l".repeat(table.names) + &column.repeat(numbers);
    lines.push(format!("\\begin{{tabular}}{{@{{}}{alignment}@{{}}}}"));
    lines.push("\\toprule".to_owned());
    lines.push(line(table.header.iter().map(|name| escape(name)), ""));
    lines.push("\\midrule".to_owned());
    for row in rows {
        let (names, numbers) = row.split_at(table.names);
        let names = names.iter().map(|cell| escape(&cell.text));
        let estimates = names.chain(numbers.iter().map(|cell| number(&cell.text)));
        if row.iter().any(|cell| cell.bounds.is_some()) {
            lines.push(line(estimates, "[-0.4ex]"));
            lines.push(line(row.iter().map(bounds), ""));
        } else {
            lines.push(line(estimates, ""));
        }
    }
    lines.push("\\bottomrule".to_owned());
    lines.push("\\end{tabular}\n".to_owned());
    lines.join("\n")
}

fn line(cells: impl Iterator<Item = String>, skip: &str) -> String {
    format!("{} \\\\{skip}", cells.collect::<Vec<_>>().join(" & "))
}

fn bounds(cell: &Cell) -> String {
    let small =
        |[low, high]: &[String; 2]| format!("{{\\scriptsize {} to {}}}", number(low), number(high));
    cell.bounds.as_ref().map(small).unwrap_or_default()
}

fn number(text: &str) -> String {
    match text.strip_prefix('-') {
        Some(digits) => format!("$-${}", escape(digits)),
        None => escape(text),
    }
}

/// LaTeX that sets `text` as it is.
fn escape(text: &str) -> String {
    let mut latex = String::new();
    let mut previous = ' ';
    for c in text.chars() {
        match c {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => latex.extend(['\\', c]),
            '\\' => latex.push_str("\\textbackslash{}"),
            '~' => latex.push_str("\\textasciitilde{}"),
            '^' => latex.push_str("\\textasciicircum{}"),
            '<' => latex.push_str("\\textless{}"),
            '>' => latex.push_str("\\textgreater{}"),
            '|' => latex.push_str("\\textbar{}"),
            '"' => latex.push_str("\\texttt{\\char34}"),
            '`' => latex.push_str("\\textasciigrave{}"),
            '\'' => latex.push_str("\\textquotesingle{}"),
            '±' => latex.push_str("$\\pm$"),
            // At the start of a row, the line break before would take these as its own.
            '[' | '*' => latex.extend(['{', c, '}']),
            // Twice in a row, these would join into another sign.
            '-' | ',' if previous == c => latex.extend(['{', '}', c]),
            _ => latex.push(c),
        }
        previous = c;
    }
    latex
}

/// Signs that pdfLaTeX sets only in the T1 encoding, and Latin letters that it has in none.
const ONLY_IN_T1: &str = "ĄąĘęĮįŲųÐðÞþĐđŊŋ«»‚„‹›";
const IN_NONE: &str = "ĦħĸĿŀŉŦŧſ";

/// What `latex` needs beyond pdfLaTeX's defaults, if anything.
pub(crate) fn needs(latex: &str) -> Option<&'static str> {
    let set = latex.lines().filter(|line| !line.starts_with('%'));
    let mut signs = set.flat_map(str::chars);
    let is_beyond = |c: char| {
        (c > 'ſ' && !"–—‘’“”…".contains(c) && !ONLY_IN_T1.contains(c)) || IN_NONE.contains(c)
    };
    if signs.clone().any(is_beyond) {
        return Some(
            "has signs beyond the Latin script of pdfLaTeX, which need XeLaTeX or LuaLaTeX and a font",
        );
    }
    signs
        .any(|c| ONLY_IN_T1.contains(c))
        .then_some("has letters that need \\usepackage[T1]{fontenc} under pdfLaTeX")
}
