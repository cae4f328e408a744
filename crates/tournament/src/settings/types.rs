//! The types that a setting can have.

use std::path::PathBuf;
use std::time::Duration;

use cardlab_engine::{InputError, excerpt, real_number, split_list};
use cardlab_learning::{Aim, Widths};

use super::count::{PLAYERS, grouped};
use super::program::Program;
use super::setting::{Form, Setting, SettingType};
use super::shard::Shard;
use super::words::pick;
use super::written::Written;

/// The longest title or name, in characters.
const MAX_TITLE: usize = 1000;
const MAX_SECONDS: f64 = 86_400.0;

/// Declares a type by what the study gets, its form, and how its texts are read.
macro_rules! setting_type {
    ($(#[$doc:meta])+ $name:ident: $($rest:tt)+) => {
        $(#[$doc])+
        pub struct $name;
        setting_type!($name: $($rest)+);
    };
    ($name:ident: $value:ty, $form:expr, |$setting:ident, $texts:ident| $parse:expr) => {
        impl SettingType for $name {
            type Value = $value;
            const FORM: Form = $form;

            fn parse($setting: &Setting, $texts: &[Written]) -> Result<$value, InputError> {
                $parse
            }
        }
    };
}

setting_type!(u64: u64, Form::Count, |setting, texts| {
    let limits = setting.limits.as_ref().expect("a whole number is declared with its limits");
    texts[0].read(&setting.key(), |text| limits.parse(text))
});
setting_type!(usize: usize, Form::Count, |setting, texts| Ok(u64::parse(setting, texts)? as usize));
setting_type!(bool: bool, Form::Switch, |setting, texts| {
    texts[0].read(&setting.key(), |text| pick("value", text, &[true, false]))
});
setting_type!(f64: Written<f64>, Form::Real, |setting, texts| {
    Ok(texts[0].with(texts[0].read(&setting.key(), number)?))
});
setting_type!(Duration: Duration, Form::Seconds, |setting, texts| {
    texts[0].read(&setting.key(), seconds)
});
setting_type!(PathBuf: PathBuf, Form::File, |_setting, texts| Ok(texts[0].value.clone().into()));
setting_type!(Shard: Shard, Form::Shard, |setting, texts| texts[0].read(&setting.key(), str::parse));
setting_type!(Aim: Aim, Form::Word(&["win", "points"]), |setting, texts| {
    texts[0].read(&setting.key(), |text| pick("aim", text, &[Aim::Win, Aim::Points]))
});
setting_type! {
    /// A title or a name.
    Text: String, Form::Text, |setting, texts| texts[0].read(&setting.key(), title)
}
setting_type! {
    /// The spec of a game, which is checked when the study is played.
    GameSpec: Written, Form::Game, |_setting, texts| Ok(texts[0].clone())
}
setting_type! {
    /// The spec of a bot, which is checked when the study is played.
    BotSpec: Written, Form::Bot, |_setting, texts| Ok(texts[0].clone())
}
setting_type! {
    /// The specs of one or more bots.
    BotSpecs: Vec<Written>, Form::Bots, |setting, texts| entries(setting, texts)
}
setting_type! {
    /// One or more of a bot's parameters, each perhaps with its range.
    Ranges: Vec<Written>, Form::Ranges, |setting, texts| entries(setting, texts)
}
setting_type! {
    /// A number of seats.
    Players: Written<usize>, Form::Count, |setting, texts| {
        Ok(texts[0].with(texts[0].read(&setting.key(), players)?))
    }
}
setting_type! {
    /// Several numbers of seats.
    PlayerCounts: Vec<usize>, Form::Counts, |setting, texts| {
        texts[0].read(&setting.key(), |text| split_list(text)?.into_iter().map(players).collect())
    }
}
setting_type! {
    /// The sizes of a network's hidden layers.
    LayerSizes: Widths, Form::Counts, |setting, texts| texts[0].read(&setting.key(), widths)
}
setting_type! {
    /// The file of `--rows`, whose builder method also says what a row is for.
    RowsFile: PathBuf, Form::File, |setting, texts| PathBuf::parse(setting, texts)
}
setting_type! {
    /// Outside programs.
    Programs: Vec<Written<Program>>, Form::Programs, |setting, texts| {
        texts.iter().map(|text| Ok(text.with(text.read(&setting.key(), Program::parse)?))).collect()
    }
}

fn entries(setting: &Setting, lists: &[Written]) -> Result<Vec<Written>, InputError> {
    let entries = lists.iter().map(|list| list.entries(&setting.key()));
    Ok(entries.collect::<Result<Vec<_>, _>>()?.concat())
}

fn players(text: &str) -> Result<usize, InputError> {
    Ok(PLAYERS.parse(text)? as usize)
}

fn widths(text: &str) -> Result<Widths, InputError> {
    let size = |text: &str| {
        text.parse()
            .map_err(|_| InputError::new(format!("`{}` is no number of units", excerpt(text))))
    };
    split_list(text)?.into_iter().map(size).collect::<Result<Vec<usize>, _>>()?.try_into()
}

fn number(text: &str) -> Result<f64, InputError> {
    real_number(text).ok_or_else(|| InputError::new(format!("`{}` is no number", excerpt(text))))
}

fn seconds(text: &str) -> Result<Duration, InputError> {
    match number(text)? {
        seconds if seconds > 0.0 && seconds <= MAX_SECONDS => Ok(Duration::from_secs_f64(seconds)),
        seconds => Err(InputError::new(format!(
            "`{seconds}` is not above 0 and at most {MAX_SECONDS} seconds"
        ))),
    }
}

fn title(text: &str) -> Result<String, InputError> {
    if text.chars().count() > MAX_TITLE {
        let limit = grouped(MAX_TITLE as u64);
        return Err(InputError::new(format!("it is longer than the limit of {limit} characters")));
    }
    Ok(text.to_owned())
}
