//! Parsers for options whose values are the library's, which knows nothing of `clap`.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use csp::io::Format;

/// One of some values, each with its name and help.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    values: impl IntoIterator<Item = (T, PossibleValue)>,
) -> impl TypedValueParser<Value = T> {
    let values = Vec::from_iter(values);
    let names = PossibleValuesParser::new(values.iter().map(|(_, name)| name.clone()));
    names.map(move |typed| {
        let found = values.iter().find(|(_, name)| name.matches(&typed, true));
        found.expect("the parser accepts only these names").0
    })
}

/// For `--format`: those that a command prints, each with its help.
pub fn format(formats: &[(Format, &'static str)]) -> impl TypedValueParser<Value = Format> + use<> {
    let named = |&(format, help): &(Format, &'static str)| {
        (format, PossibleValue::new(format.name()).help(help))
    };
    one_of(Vec::from_iter(formats.iter().map(named)))
}
