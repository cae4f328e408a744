//! A chart as a PDF of its own size, with its font embedded.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use cardlab_tournament::error::{Error, refusal};
use svg2pdf::usvg::fontdb::Database;
use svg2pdf::usvg::{self};
use svg2pdf::{ConversionOptions, PageOptions};
use ttf_parser::Face;

/// The pixels of an inch, as CSS has them.
const DPI: f32 = 96.0;

/// The system's fonts stand in for the scripts that the built-in one lacks.
static FONTS: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut fonts = Database::new();
    fonts.load_font_data(dejavu::sans::regular().to_vec());
    fonts.load_system_fonts();
    Arc::new(fonts)
});

pub(crate) fn pdf(svg: &str) -> Result<Vec<u8>, Error> {
    let fault = |cause: String| refusal(format!("the plot cannot be saved as PDF: {cause}"));
    let options = usvg::Options { fontdb: Arc::clone(&FONTS), ..usvg::Options::default() };
    let tree = usvg::Tree::from_str(svg, &options).map_err(|error| fault(error.to_string()))?;
    svg2pdf::to_pdf(&tree, ConversionOptions::default(), PageOptions { dpi: DPI })
        .map_err(|error| fault(error.to_string()))
}

/// The letters of `svg` that no font has.
pub(crate) fn missing_letters(svg: &str) -> String {
    let has = |id, letter| {
        let look_up = |data: &[u8], index| Face::parse(data, index).ok()?.glyph_index(letter);
        FONTS.with_face_data(id, look_up).flatten().is_some()
    };
    let letters: BTreeSet<char> = svg.chars().filter(|letter| !letter.is_ascii()).collect();
    letters.into_iter().filter(|&letter| !FONTS.faces().any(|face| has(face.id, letter))).collect()
}
