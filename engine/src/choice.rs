//! Settings that are one of a few words, in a file and on a command line.

/// Defines one. The first word is the default.
macro_rules! choice {
    ($(#[$doc:meta])* $type:ident { $($(#[doc = $about:literal])* $variant:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
        pub enum $type {
            $($(#[doc = $about])* #[serde(rename = $name)] $variant,)*
        }

        impl $type {
            /// Every choice, the default first.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The word for it in a file and on the command line.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// What it means, as the schema says it.
            pub fn about(self) -> &'static str {
                match self { $(Self::$variant => concat!($($about),*).trim_start(),)* }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::Error;

            fn from_str(word: &str) -> Result<Self, $crate::Error> {
                let found = Self::ALL.iter().find(|c| c.name().eq_ignore_ascii_case(word.trim()));
                found.copied().ok_or_else(|| {
                    let hint = $crate::suggestion(word, [$($name),*]);
                    $crate::Error::invalid(format!("unknown value \"{word}\"; {hint}"))
                })
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let word: String = serde::Deserialize::deserialize(deserializer)?;
                word.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(crate) use choice;
