//! The one list of the built-in studies.

use std::any::Any;
use std::fmt;
use std::path::Path;

use cardlab_engine::InputError;
use cardlab_report::document::Chapter;
use cardlab_report::sheet::Sheet;
use cardlab_tournament::error::Error;
use cardlab_tournament::execute::Summary;
use cardlab_tournament::monitor::Monitor;
use cardlab_tournament::study::StudyKind;

use crate::chapter::{Reported, Timing};

/// Makes [`STUDIES`], [`Findings`] and [`listed`] from each study's folder, its builder, and its findings if
/// they are its own.
macro_rules! studies {
    ($($folder:ident::$study:ident $(finds $findings:ident)?,)+) => {
        /// Each study's builder and findings.
        pub mod listed {
            $(pub use crate::$folder::{$study $(, $findings)?};)+
        }
        use listed::*;

        /// The built-in studies, in the order of `--help`.
        pub const STUDIES: &[StudyKind] = &[$(StudyKind::of::<$study>()),+];

        /// What a built-in study found. It displays as the commands print it.
        #[derive(Clone, Debug)]
        #[non_exhaustive]
        pub enum Findings {$($(
            #[doc = concat!("The findings of [`", stringify!($study), "`].")]
            $study($findings),
        )?)+}

        impl Findings {
            #[doc(hidden)]
            pub fn of(summary: &dyn Summary) -> Self {
                $($(if let Some(own) = (summary as &dyn Any).downcast_ref::<$findings>() {
                    return Self::$study(own.clone());
                })?)+
                unreachable!("the findings are of a built-in study")
            }

            /// Their own type's name, and what all findings have in common.
            #[doc(hidden)]
            pub fn parts(&self) -> (&'static str, &dyn Summary, &dyn Reported) {
                match self {$($(Self::$study(own) => (stringify!($findings), own, own),)?)+}
            }
        }

        /// The chapter of a file, if it is known by its columns as that of some study.
        pub(crate) fn read_chapter(sheet: &Sheet, timings: &[Timing]) -> Option<Result<Chapter, InputError>> {
            None$($(.or_else(|| <$findings as Reported>::read(sheet, timings)))?)+
        }
    };
}

studies! {
    run::Run finds Results,
    compare::Compare finds Comparison,
    tune::Tune finds Tuning,
    rate::Rate finds Ratings,
    league::League,
    analyse::Analyse finds Analysis,
    exploit::Exploit finds Exploitation,
    train::Train finds Training,
    balance::Balance finds Variants,
}

impl Findings {
    /// The study's CSV, as `--out` has it.
    pub fn to_csv(&self) -> String {
        self.parts().1.csv().text
    }

    /// What a reader should know, such as why some bounds are empty.
    pub fn notes(&self) -> Vec<String> {
        self.parts().1.notes()
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parts().1.fmt(f)
    }
}

/// The findings of the study whose shards are the files at `paths`, in any order. `monitor` gets
/// any warnings.
pub fn merge(paths: &[impl AsRef<Path>], monitor: &mut dyn Monitor) -> Result<Findings, Error> {
    let paths: Vec<&Path> = paths.iter().map(AsRef::as_ref).collect();
    let (summary, _) = cardlab_tournament::study::merge(STUDIES, &paths, monitor)?;
    Ok(Findings::of(summary.as_ref()))
}
