//! Enums that list their own values, so that none can be left out of the list.

/// Declares an enum with `ALL`, in the order of its values, and `name`.
macro_rules! named_enum {
    (
        $(#[$meta:meta])*
        pub enum $enum:ident { $($(#[$doc:meta])* $value:ident = $name:literal,)* }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $enum { $($(#[$doc])* $value,)* }

        impl $enum {
            /// Every one, in order.
            pub const ALL: &[$enum] = &[$($enum::$value),*];

            /// As options, settings and JSON spell it.
            pub fn name(self) -> &'static str {
                match self { $($enum::$value => $name,)* }
            }
        }
    };
}
pub(super) use named_enum;
