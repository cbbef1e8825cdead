//! The spelling filters. They add terms to an index and to its queries, and change no token.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::quoted;
use super::values::Entries;

const NAMES: [&str; 4] = ["numerals", "identifiers", "regional", "names"];

/// Which kinds of other spelling a search finds. In settings, it is a list of their names.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Spellings {
    /// 第二十三条 for 第23条, and 3,500 for 3500.
    pub numerals: bool,
    /// `Type-C` for `typec`, and `getOrderStatus` for `status`.
    pub identifiers: bool,
    /// 滑鼠 for 鼠标, and 計畫 for 计划.
    pub regional: bool,
    /// 达·芬奇 for 达芬奇.
    pub names: bool,
}

impl Default for Spellings {
    fn default() -> Self {
        Self { numerals: true, identifiers: true, regional: true, names: true }
    }
}

impl Spellings {
    pub(super) fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

impl<'de> Deserialize<'de> for Spellings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let entries = Entries::deserialize(deserializer)?;
        let given = Vec::from_iter(entries.iter().flat_map(|it| it.split(',')).map(str::trim));
        if let Some(name) = given.iter().find(|name| !NAMES.contains(name)) {
            let known = quoted(NAMES);
            return Err(D::Error::custom(format!(
                "unknown spelling `{name}`, expected one of {known}"
            )));
        }
        let [numerals, identifiers, regional, names] = NAMES.map(|name| given.contains(&name));
        Ok(Self { numerals, identifiers, regional, names })
    }
}

impl Serialize for Spellings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let flags = [self.numerals, self.identifiers, self.regional, self.names];
        serializer.collect_seq(NAMES.iter().zip(flags).filter(|it| it.1).map(|it| it.0))
    }
}
