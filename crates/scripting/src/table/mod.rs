//! The cards on the table and who has seen them. A script changes them only through a [`Round`].

mod action;
mod asking;
mod branches;
mod counters;
mod deal;
mod event;
mod moving;
mod picture;
mod reading;
mod round;
mod state;
mod view;
mod words;
mod zones;

pub use action::{Action, Legal};
pub use branches::Branches;
pub use deal::Deal;
pub use event::{Event, Happening, Pick};
pub use moving::Cards;
pub use picture::{cards_of, picture, scene};
pub use round::{Fault, Mode, Round};
pub use state::{Carried, Lie, NOTED_SETS, RECENT, SALTS, Sets, State, Token};
pub use view::View;
pub use words::words;
pub use zones::{Vacancy, Zones};
