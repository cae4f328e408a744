//! The macros that declare settings. From one declaration come the typed field, the flag, the key
//! of an experiment file, the builder's method and Python's keyword.

/// Declares a study's builder, with the settings that it shares and a struct of its own.
///
/// An own setting is `/// help` and `name: Type`, then `in LIMITS` for a whole number, and then
/// perhaps `= "default"`. Its field is `None` unless it was given. If it has a default, the method of
/// its name gives the value that counts. A shared setting may get another help by `name = "help"`.
#[macro_export]
macro_rules! study {
    (
        $(#[$doc:meta])*
        $vis:vis struct $builder:ident;
        $first:ident: [$($early:ident $(= $early_help:literal)?),* $(,)?];
        struct $own:ident {$(
            $(#[doc = $help:literal])+
            $field:ident $(as $name:literal)?: $kind:ident $(in $limits:ident)? $(= $default:literal)?,
        )*}
        $($group:ident: [$($late:ident $(= $late_help:literal)?),* $(,)?];)*
    ) => {
        $(#[$doc])*
        #[derive(Clone, Debug)]
        #[must_use]
        $vis struct $builder($crate::settings::Given);

        $crate::settings_struct! {
            struct $own {$($(#[doc = $help])+ $field $(as $name)?: $kind $(in $limits)? $(= $default)?,)*}
        }
        $($crate::setting_method!($builder, [$($help)+], $field $(as $name)?: $kind $(= $default)?);)*
        $($first!($early for $builder);)*
        $($($group!($late for $builder);)*)*

        impl $crate::study::Declared for $builder {
            fn settings() -> Vec<$crate::settings::Setting> {
                let early = vec![$($crate::reworded!($first!($early) $(, $early_help)?)),*];
                let late = vec![$($($crate::reworded!($group!($late) $(, $late_help)?),)*)*];
                [early, $own::settings(), late].concat()
            }
        }

        impl Default for $builder {
            fn default() -> Self {
                Self($crate::study::StudyKind::of::<Self>().given())
            }
        }

        impl $builder {
            /// Checks the settings, and plays.
            pub fn play(
                &self,
                registry: &$crate::catalogue::Registry,
            ) -> Result<<Self as $crate::study::Study>::Findings, $crate::Error> {
                Ok(self.watch(registry, &mut $crate::monitor::Quiet)?)
            }

            /// Plays like [`play`](Self::play), with a `monitor` that follows it and can stop it.
            pub fn watch(
                &self,
                registry: &$crate::catalogue::Registry,
                monitor: &mut dyn $crate::monitor::Monitor,
            ) -> $crate::study::Completion<<Self as $crate::study::Study>::Findings> {
                $crate::study::play::<Self>(&self.0, registry, monitor, $crate::study::Job::run)
            }
        }
    };
}

/// Declares settings that several studies share, and a macro by which [`study!`] takes them.
#[macro_export]
macro_rules! shared_settings {
    (
        $(#[$export:meta])* macro $group:ident;
        $(#[$doc:meta])* $vis:vis struct $own:ident {$(
            $(#[doc = $help:literal])+ $field:ident: $kind:ident $(in $limits:ident)? $(= $default:literal)?,
        )*}
    ) => {
        $crate::settings_struct! {
            $(#[$doc])* $vis struct $own {$($(#[doc = $help])+ $field: $kind $(in $limits)? $(= $default)?,)*}
        }

        $(#[$export])*
        macro_rules! $group {$(
            ($field) => {{
                #[allow(unused_imports)]
                use $crate::settings::vocabulary::*;
                $crate::setting!([$($help)+], $field: $kind $(in $limits)? $(= $default)?)
            }};
            ($field for $builder:ident) => {
                $crate::setting_method!($builder, [$($help)+], $field: $kind $(= $default)?);
            };
        )*}
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! settings_struct {
    ($(#[$doc:meta])* $vis:vis struct $own:ident {$(
        $(#[doc = $help:literal])+
        $field:ident $(as $name:literal)?: $kind:ident $(in $limits:ident)? $(= $default:literal)?,
    )*}) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default)]
        #[allow(dead_code)]
        $vis struct $own {$(
            $(#[doc = $help])+
            pub $field: Option<<$kind as $crate::settings::SettingType>::Value>,
        )*}

        #[allow(dead_code, unused_variables)]
        impl $own {
            /// Their declarations.
            pub fn settings() -> Vec<$crate::settings::Setting> {
                vec![$($crate::setting!([$($help)+], $field $(as $name)?: $kind $(in $limits)? $(= $default)?)),*]
            }

            /// Takes them from `values`.
            pub fn read(values: &$crate::settings::Values) -> Result<Self, $crate::InputError> {
                Ok(Self {$(
                    $field: values.get::<$kind>(
                        &$crate::setting!([$($help)+], $field $(as $name)?: $kind $(in $limits)?)
                    )?,
                )*})
            }

            $($(
                #[doc = concat!("The value that was given, or else ", $default, ".")]
                pub fn $field(&self) -> <$kind as $crate::settings::SettingType>::Value {
                    let field = stringify!($field);
                    let setting = || Self::settings().into_iter().find(|each| each.name == field);
                    let default = || setting().expect("it is declared").default_value::<$kind>();
                    self.$field.clone().unwrap_or_else(default)
                }
            )?)*
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! setting {
    ([$($help:literal)+], $field:ident $(as $name:literal)?: $kind:ident $(in $limits:ident)? $(= $default:literal)?) => {
        $crate::settings::Setting {
            name: [$($name,)? stringify!($field)][0],
            help: concat!($($help),+).trim(),
            default: [$(Some($default),)? None][0],
            form: <$kind as $crate::settings::SettingType>::FORM,
            limits: None$(.or(Some($limits)))?,
            check: |setting, texts| {
                <$kind as $crate::settings::SettingType>::parse(setting, texts).map(drop)
            },
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! reworded {
    ($setting:expr) => {
        $setting
    };
    ($setting:expr, $help:literal) => {
        $crate::settings::Setting { help: $help, ..$setting }
    };
}

/// Gives a builder the method of one setting, with the arguments that its type calls for.
#[doc(hidden)]
#[macro_export]
macro_rules! setting_method {
    ($builder:ident, [$($help:literal)+], $field:ident $(as $name:literal)?: $kind:ident $(= $default:literal)?) => {
        const _: () = {
            #[allow(unused_imports)]
            use $crate::settings::vocabulary::*;
            #[allow(dead_code)]
            impl $builder {
                $crate::setting_method! {
                    @$kind [$(#[doc = $help])+ $(#[doc = concat!(" The default is ", $default, ".")])?]
                    $field [$($name,)? stringify!($field)][0]
                }
            }
        };
    };
    (@fn [$($doc:tt)*] $field:ident $name:expr, ($($argument:tt)*), |$given:ident, $key:ident| $body:expr) => {
        $($doc)*
        pub fn $field(mut self, $($argument)*) -> Self {
            let $given = &mut self.0;
            let $key = &$name.replace('_', "-");
            $body;
            self
        }
    };
    (@bool $doc:tt $field:ident $name:expr) => {
        $crate::setting_method!(@fn $doc $field $name, (), |given, key| given.give(key, true));
    };
    (@PathBuf $doc:tt $field:ident $name:expr) => {
        $crate::setting_method!(@fn $doc $field $name, (path: impl AsRef<std::path::Path>),
            |given, key| given.give_path(key, path.as_ref()));
    };
    (@RowsFile $doc:tt $field:ident $name:expr) => {
        $crate::setting_method!(@fn $doc $field $name, (path: impl AsRef<std::path::Path>, per: Per),
            |given, key| (given.give_path(key, path.as_ref()), given.give("per", per)));
    };
    (@Shard $doc:tt $field:ident $name:expr) => {
        $crate::setting_method!(@fn $doc $field $name, (part: u64, parts: u64),
            |given, key| given.give(key, format!("{part}/{parts}")));
    };
    (@Programs $doc:tt $field:ident $name:expr) => {
        $crate::setting_method!(@fn $doc $field $name, (name: &str, command: &str),
            |given, key| given.give(key, format!("{name}={command}")));
    };
    (@Duration $doc:tt $field:ident $name:expr) => {
        $crate::setting_method!(@fn $doc $field $name, (time: std::time::Duration),
            |given, key| given.give(key, time.as_secs_f64()));
    };
    (@PlayerCounts $doc:tt $field:ident $name:expr) => {
        $crate::setting_method!(@fn $doc $field $name, (counts: impl IntoIterator<Item = usize>),
            |given, key| given.give_list(key, counts.into_iter().map(|count| count.to_string())));
    };
    (@BotSpecs $doc:tt $field:ident $name:expr) => {
        $crate::setting_method!(@fn $doc $field $name, (entries: impl IntoIterator<Item = impl AsRef<str>>),
            |given, key| given.give_list(key, entries));
    };
    (@LayerSizes $($rest:tt)+) => { $crate::setting_method!(@PlayerCounts $($rest)+); };
    (@Ranges $($rest:tt)+) => { $crate::setting_method!(@BotSpecs $($rest)+); };
    (@Players $($rest:tt)+) => { $crate::setting_method!(@usize $($rest)+); };
    (@GameSpec $($rest:tt)+) => { $crate::setting_method!(@Text $($rest)+); };
    (@BotSpec $($rest:tt)+) => { $crate::setting_method!(@Text $($rest)+); };
    (@Text $doc:tt $field:ident $name:expr) => {
        $crate::setting_method!(@fn $doc $field $name, (text: &str), |given, key| given.give(key, text));
    };
    (@$kind:ident $doc:tt $field:ident $name:expr) => {
        $crate::setting_method!(@fn $doc $field $name, (value: $kind), |given, key| given.give(key, value));
    };
}
