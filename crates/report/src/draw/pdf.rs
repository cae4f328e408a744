//! A chart as a PDF of its own size, with its font embedded.

use std::sync::{Arc, LazyLock};

use cardlab_tournament::error::{Error, refusal};
use svg2pdf::usvg::{self, fontdb::Database};
use svg2pdf::{ConversionOptions, PageOptions};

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
