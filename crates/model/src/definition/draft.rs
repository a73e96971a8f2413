use super::fields::Fields;
use crate::Rules;

/// One type while the definition's sections are applied to it.
pub struct Draft<'a> {
    pub fields: Fields<'a>,
    pub rules: Rules,
}
