//! How much room text takes.

use std::sync::LazyLock;

use ttf_parser::Face;

pub const FAMILY: &str = "DejaVu Sans";
/// In pixels, which makes 9 points on paper.
pub const SIZE: f64 = 12.0;
/// From one line to the next.
pub const LINE: f64 = 15.0;

/// A longer label ends in an ellipsis. The tables have all of it.
const MAX_CHARACTERS: usize = 300;

static FACE: LazyLock<Face<'static>> =
    LazyLock::new(|| Face::parse(dejavu::sans::regular(), 0).expect("the built-in font is whole"));

pub fn width(text: &str) -> f64 {
    let em = FACE.units_per_em();
    // What the font lacks is mostly of the scripts whose signs are square.
    let advance = |c| FACE.glyph_index(c).and_then(|id| FACE.glyph_hor_advance(id)).unwrap_or(em);
    text.chars().map(|c| f64::from(advance(c))).sum::<f64>() * SIZE / f64::from(em)
}

pub fn widest(texts: impl IntoIterator<Item = impl AsRef<str>>) -> f64 {
    texts.into_iter().map(|text| width(text.as_ref())).fold(0.0, f64::max)
}

pub fn height(lines: &[String]) -> f64 {
    LINE * lines.len() as f64
}

/// Lines that fit into `room`, broken after a space or a spec's punctuation where that is enough.
pub fn wrap(text: &str, room: f64) -> Vec<String> {
    let text = match text.char_indices().nth(MAX_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    };
    let fits = |line: &str| width(line.trim_end()) <= room;
    let pieces = text.split_inclusive([' ', ':', ',', '/', '-']).flat_map(|word| {
        if fits(word) { vec![word] } else { word.split_inclusive(|_| true).collect() }
    });
    let mut lines: Vec<String> = Vec::new();
    for piece in pieces {
        match lines.last_mut() {
            Some(line) if fits(&format!("{line}{piece}")) => line.push_str(piece),
            _ => lines.push(piece.to_owned()),
        }
    }
    lines.iter().map(|line| line.trim_end().to_owned()).collect()
}
