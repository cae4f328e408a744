//! The HTML pages, with their styles and scripts.

mod results;

pub(crate) use self::results::{chapters, page};

/// The page of one `game`. Its script gets all text as data, and never as markup.
pub fn game_page(game: &serde_json::Value) -> String {
    format!(
        include_str!("game.html"),
        style = include_str!("game.css"),
        // Only `<` can end a script early, and in JSON it stands only within strings.
        game = game.to_string().replace('<', "\\u003c"),
        script = concat!(
            include_str!("game_data.js"),
            include_str!("game_table.js"),
            include_str!("game_lists.js"),
            include_str!("game_plot.js"),
            include_str!("game.js"),
        ),
    )
}
